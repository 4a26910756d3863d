package io.santoku.cluster.plan;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import io.santoku.cluster.plan.Node.State;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// The steps that lead to a [Goal]. Those for one shard are in the order in which to take them.
final class Backlog {
  final List<Step> copySteps = new ArrayList<>();
  final List<Step.Lead> leadSteps = new ArrayList<>();

  private final Goal goal;
  private final Roster roster;
  private final int copiesPerShard;

  Backlog(Goal goal, int copiesPerShard) {
    this.goal = goal;
    this.roster = goal.roster;
    this.copiesPerShard = copiesPerShard;
    goal.copies.changed().stream().forEach(this::changeCopies);
    for (int shard : goal.leaders.changed().stream().toArray()) {
      goal.leaders.holders(shard).stream()
          .forEach(node -> leadSteps.add(new Step.Lead(shard, roster.nameOf(node))));
    }
  }

  private void changeCopies(int shard) {
    var voters = (BitSet) goal.copies.present(shard).clone();
    List<Integer> coming = difference(goal.copies.holders(shard), voters);
    List<Integer> going = difference(voters, goal.copies.holders(shard));
    going.sort(
        comparing((Integer node) -> !roster.stateOf(node).isLost())
            .thenComparing(node -> roster.stateOf(node) == State.ACTIVE));
    while (!coming.isEmpty()) {
      int from = going.isEmpty() ? -1 : going.removeFirst();
      if (from >= 0) {
        voters.clear(from);
      }
      // The emptiest zone first, so that the shard is no worse spread on the way.
      BitSet live = roster.filter(voters, state -> !state.isLost());
      coming.sort(comparingInt(node -> roster.crowding(node, live)));
      int to = coming.removeFirst();
      voters.set(to);
      copySteps.add(
          from < 0
              ? new Step.Add(shard, roster.nameOf(to))
              : new Step.Move(shard, roster.nameOf(from), roster.nameOf(to)));
    }
    for (int from : going) {
      int floor = roster.stateOf(from) == State.DEAD ? copiesPerShard : goal.wanted;
      voters.clear(from);
      if (voters.cardinality() >= floor && isSafeWithout(from, voters)) {
        copySteps.add(new Step.Drop(shard, roster.nameOf(from)));
      } else {
        voters.set(from);
      }
    }
  }

  /// A copy that runs is not given up if the rest would have no majority.
  private boolean isSafeWithout(int node, BitSet rest) {
    return !roster.stateOf(node).runs()
        || 2 * roster.filter(rest, State::runs).cardinality() > rest.cardinality();
  }

  private static List<Integer> difference(BitSet these, BitSet without) {
    return new ArrayList<>(these.stream().filter(node -> !without.get(node)).boxed().toList());
  }
}
