package io.santoku.cluster.plan;

import static java.util.Comparator.comparingInt;

import io.santoku.cluster.plan.Node.State;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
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
    going.sort(comparingInt(this::patience));
    while (!coming.isEmpty()) {
      Integer from =
          going.stream()
              .min(
                  comparingInt(this::patience)
                      .thenComparingInt(node -> crowdingAfter(node, coming, voters)))
              .orElse(null);
      if (from != null) {
        going.remove(/* element */ from);
        voters.clear(from);
      }
      Integer to = Collections.min(coming, comparingInt(node -> crowding(node, voters)));
      coming.remove(/* element */ to);
      voters.set(to);
      copySteps.add(
          from == null
              ? new Step.Add(shard, roster.nameOf(to))
              : new Step.Move(shard, roster.nameOf(from), roster.nameOf(to)));
    }
    // A dead voter may yet return, but would cost a shrinking group its majority.
    boolean isShrinking = going.stream().anyMatch(node -> roster.stateOf(node).runs());
    for (int from : going) {
      int floor = roster.stateOf(from) == State.DEAD && !isShrinking ? copiesPerShard : goal.wanted;
      voters.clear(from);
      if (voters.cardinality() >= floor && isSafeWithout(from, voters)) {
        copySteps.add(new Step.Drop(shard, roster.nameOf(from)));
      } else {
        voters.set(from);
      }
    }
  }

  /// The lower, the sooner its copy goes.
  private int patience(int node) {
    return switch (roster.stateOf(node)) {
      case DEAD, GONE -> 0;
      case DRAINING -> 1;
      case ACTIVE, DOWN -> 2;
    };
  }

  /// How much more crowded a copy's zone is after the best move of it. Moves are paired by this, so
  /// that a shard is no worse spread on the way.
  private int crowdingAfter(int from, List<Integer> coming, BitSet voters) {
    var others = (BitSet) voters.clone();
    others.clear(from);
    return coming.stream().mapToInt(to -> crowding(to, others)).min().orElseThrow()
        - crowding(from, others);
  }

  private int crowding(int node, BitSet voters) {
    return roster.crowding(node, roster.filter(voters, state -> !state.isLost()));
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
