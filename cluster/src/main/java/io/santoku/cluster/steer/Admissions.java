package io.santoku.cluster.steer;

import io.santoku.cluster.copy.CopyFiles;
import io.santoku.cluster.gossip.Beat;
import io.santoku.cluster.gossip.RollCall;
import io.santoku.cluster.member.Membership;
import io.santoku.cluster.member.Peers;
import io.santoku.cluster.member.Report;
import io.santoku.cluster.placement.Assignment;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Draft;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import io.santoku.cluster.plan.Group;
import io.santoku.cluster.plan.Node;
import io.santoku.cluster.plan.Planner;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Keeps the placement's nodes in step with those that report to the home's leader.
final class Admissions {
  private final Membership membership;
  private final RollCall roll;

  Admissions(Membership membership, RollCall roll) {
    this.membership = membership;
    this.roll = roll;
  }

  /// The first placement, or none while a founder may still report. Each shard's first voter is the
  /// one that should lead it.
  Placement found(Policy policy) {
    List<Beat> founders = members();
    if (founders.isEmpty()
        || !membership.view().members().stream()
            .allMatch(each -> roll.isAccountedFor(each.id().toString()))) {
      return Placement.NONE;
    }
    for (Beat beat : founders) {
      if (!beat.clusterId().isEmpty()) {
        throw new IllegalStateException(
            "No cluster is founded, since " + beat.name() + " has the shards of an earlier one");
      }
    }
    List<Node> nodes =
        founders.stream()
            .map(beat -> new Node(beat.name(), beat.profile().zone(), Node.State.ACTIVE))
            .toList();
    return new Placement(
        CopyFiles.newId(),
        Placement.FIRST_EPOCH,
        policy.copies(),
        founders.stream().map(beat -> admit(beat, null, Placement.FIRST_EPOCH)).toList(),
        new Planner(policy.copies(), 0)
            .first(nodes, policy.shardCount()).stream().map(Admissions::firstAssignment).toList(),
        Map.of());
  }

  void update(Draft draft, Duration replaceAfter) {
    for (Beat beat : members()) {
      if (beat.clusterId().isEmpty() || beat.clusterId().equals(draft.clusterId())) {
        draft.put(admit(beat, draft.node(beat.name()), draft.epoch()));
      }
    }
    for (PlacedNode node : draft.nodes()) {
      if (replaceAfter.isPositive()
          && roll.isSilent(node.name())
          && roll.silenceOf(node.name()).compareTo(replaceAfter) > 0) {
        draft.put(node.dead());
      }
    }
  }

  /// By name.
  private List<Beat> members() {
    Report.Raft home = membership.view().self().raft();
    return roll.beats().stream()
        .filter(beat -> home.lists(Peers.parse(beat.name())))
        .sorted(Comparator.comparing(Beat::name))
        .toList();
  }

  private static PlacedNode admit(Beat beat, @Nullable PlacedNode known, int epoch) {
    return new PlacedNode(
        beat.name(),
        beat.id(),
        known != null && known.id().equals(beat.id()) ? known.since() : epoch,
        beat.profile(),
        known != null && known.isDraining(),
        false);
  }

  private static Assignment firstAssignment(Group group) {
    List<Copy> voters =
        group.voters().stream()
            .sorted(Comparator.comparing(name -> !name.equals(group.leader())))
            .map(name -> new Copy(name, Placement.FIRST_EPOCH))
            .toList();
    return new Assignment(Placement.FIRST_EPOCH, voters, true, null);
  }
}
