package io.santoku.cluster.plan;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/// Says where a new cluster's shards go, and what to change next in one that runs.
///
/// Taking its steps until there are none leaves each shard with its copies on different nodes and
/// as many zones as there can be, and the active nodes within one of each other in copies and in
/// leaders, as far as the zones and pins allow. Lost copies are replaced first, then nodes are
/// drained.
///
/// @param copies of each shard; there are fewer while there are fewer nodes
/// @param maxMoves how many steps that make or end a copy may be under way at once
public record Planner(int copies, int maxMoves) {
  /// What is left to do, beyond the steps under way. It is an estimate until it is nothing.
  ///
  /// @param moves the steps that make or end a copy
  public record Remaining(int moves, int handovers) {
    public boolean isNothing() {
      return moves == 0 && handovers == 0;
    }
  }

  public Planner {
    if (copies < 1 || maxMoves < 0) {
      throw new IllegalArgumentException(copies + " copies, " + maxMoves + " moves at once");
    }
  }

  /// Each shard's voters, and the one that should lead. Some node must be active.
  public List<Group> first(List<Node> nodes, int shardCount) {
    List<Group> empty = Collections.nCopies(shardCount, new Group(List.of(), null));
    var goal = new Goal(new Layout(nodes, empty, List.of()), copies);
    if (goal.roster.active().isEmpty()) {
      throw new IllegalArgumentException("No node is active");
    }
    return IntStream.range(0, shardCount)
        .mapToObj(shard ->
            new Group(
                goal.copies.holders(shard).stream().mapToObj(goal.roster::nameOf).toList(),
                goal.roster.nameOf(goal.leaders.holders(shard).nextSetBit(0))))
        .toList();
  }

  /// The steps to begin now, beside those under way: each for a shard of its own, which has a
  /// leader and a majority that runs.
  public List<Step> next(Layout layout) {
    var goal = new Goal(layout, copies);
    return Schedule.pick(layout, goal, new Backlog(goal, copies), maxMoves);
  }

  /// It includes what cannot begin yet, as for a shard that has no leader.
  public Remaining remaining(Layout layout) {
    var backlog = new Backlog(new Goal(layout, copies), copies);
    return new Remaining(backlog.copySteps.size(), backlog.leadSteps.size());
  }
}
