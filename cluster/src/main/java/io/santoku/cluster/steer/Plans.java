package io.santoku.cluster.steer;

import io.santoku.cluster.gossip.RollCall;
import io.santoku.cluster.placement.Assignment;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Draft;
import io.santoku.cluster.placement.Move;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.plan.Group;
import io.santoku.cluster.plan.Layout;
import io.santoku.cluster.plan.Node;
import io.santoku.cluster.plan.Planner;
import io.santoku.cluster.plan.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Puts the cluster to the [Planner] in its own terms, but not the same question twice running. For
/// one thread.
final class Plans {
  private final RollCall roll;
  private @Nullable Question last;
  private List<Step> steps = List.of();
  private Planner.Remaining remaining = new Planner.Remaining(0, 0);

  private record Question(Planner planner, Layout layout) {}

  Plans(RollCall roll) {
    this.roll = roll;
  }

  /// @param leaders the node that leads each shard, where one is known
  /// @param handovers the node that each shard is being handed to
  List<Step> next(
      Draft draft, int maxMoves, Map<Integer, String> leaders, Map<Integer, String> handovers) {
    var groups = new ArrayList<Group>();
    var underWay = new ArrayList<Step>();
    var pins = new HashMap<Integer, String>();
    for (int shard = 0; shard < draft.shardCount(); shard++) {
      Assignment assignment = draft.shard(shard);
      groups.add(
          new Group(assignment.voters().stream().map(Copy::node).toList(), leaders.get(shard)));
      Copy pinned = draft.pinOf(shard);
      if (pinned != null) {
        pins.put(shard, pinned.node());
      }
      if (assignment.move() != null) {
        underWay.add(stepOf(shard, assignment.move()));
      } else if (handovers.containsKey(shard)) {
        underWay.add(new Step.Lead(shard, handovers.get(shard)));
      }
    }
    List<Node> nodes =
        draft.nodes().stream()
            .map(node -> new Node(node.name(), node.profile().zone(), stateOf(node)))
            .toList();
    var question =
        new Question(
            new Planner(draft.copies(), maxMoves), new Layout(nodes, groups, underWay, pins));
    if (!question.equals(last)) {
      steps = question.planner.next(question.layout);
      remaining = question.planner.remaining(question.layout);
      last = question;
    }
    return steps;
  }

  /// As of the last question.
  Planner.Remaining remaining() {
    return remaining;
  }

  /// Those that could not be planned for, as of the last question.
  List<String> downNodes() {
    return last == null
        ? List.of()
        : last.layout.nodes().stream()
            .filter(node -> node.state() == Node.State.DOWN)
            .map(Node::name)
            .toList();
  }

  private Node.State stateOf(PlacedNode node) {
    if (roll.isReady(node.name())) {
      return node.isDraining() ? Node.State.DRAINING : Node.State.ACTIVE;
    }
    return node.isActive() ? Node.State.DOWN : Node.State.DEAD;
  }

  private static Step stepOf(int shard, Move move) {
    Copy from = move.from();
    Copy to = move.to();
    if (from != null && to != null) {
      return new Step.Move(shard, from.node(), to.node());
    }
    return from != null
        ? new Step.Drop(shard, from.node())
        : new Step.Add(shard, Objects.requireNonNull(to).node());
  }
}
