package io.santoku.cluster.plan;

import static java.util.Comparator.comparingInt;

import io.santoku.cluster.plan.Node.State;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.IntStream;

/// Where the copies and the leaders should end up, starting from where they will be once the steps
/// under way are done. In order of importance: enough copies, spread over zones, pins, even
/// numbers, and few changes.
///
/// No copy moves for the sake of leaders. If nodes' copies are within one of each other, so are
/// their shares when each copy leads an equal part of its shard, and whole leaders can match such
/// shares.
final class Goal {
  final Roster roster;
  final Holdings copies;
  final Holdings leaders;

  /// How many copies each shard is to have.
  final int wanted;

  private final Map<Integer, String> pins;

  Goal(Layout layout, int copiesPerShard) {
    roster = new Roster(layout);
    pins = layout.pins();
    wanted = Math.clamp(roster.count(State::keepsCopies), 1, copiesPerShard);
    var voters = new BitSet[layout.shards().size()];
    var leading = new BitSet[voters.length];
    Arrays.setAll(voters, _ -> new BitSet());
    Arrays.setAll(leading, _ -> new BitSet());
    for (int shard = 0; shard < voters.length; shard++) {
      Group group = layout.shards().get(shard);
      for (String voter : group.voters()) {
        voters[shard].set(roster.numberOf(voter));
        leading[shard].set(roster.numberOf(voter), voter.equals(group.leader()));
      }
    }
    layout.underWay().forEach(step -> assume(step, voters[step.shard()], leading[step.shard()]));
    copies = new Holdings(voters, roster.size());
    leaders = new Holdings(leading, roster.size());
    placeCopies();
    placeLeaders();
  }

  boolean isPinned(int shard, int node) {
    return roster.nameOf(node).equals(pins.get(shard));
  }

  private void assume(Step step, BitSet voters, BitSet leader) {
    switch (step) {
      case Step.Move(_, String from, String to) -> {
        mark(voters, from, false);
        mark(voters, to, true);
        if (!leader.isEmpty() && !leader.intersects(voters)) {
          leader.clear();
          mark(leader, to, true);
        }
      }
      case Step.Add(_, String to) -> mark(voters, to, true);
      case Step.Drop(_, String from) -> mark(voters, from, false);
      case Step.Lead(_, String to) -> {
        leader.clear();
        mark(leader, to, true);
      }
    }
  }

  private void mark(BitSet nodes, String name, boolean isIn) {
    if (roster.has(name)) {
      nodes.set(roster.numberOf(name), isIn);
    }
  }

  private void placeCopies() {
    shards().forEach(this::shed);
    shards().forEach(this::fill);
    shards().forEach(this::spread);
    Leveller.level(
        copies,
        roster.active(),
        (shard, giver) -> {
          if (isPinned(shard, giver)) {
            return new BitSet();
          }
          var others = (BitSet) copies.holders(shard).clone();
          others.clear(giver);
          return roster.roomFor(others, roster.crowding(giver, others) + 1);
        });
  }

  /// Takes away the copies on nodes that are to have none, and any that are too many.
  private void shed(int shard) {
    BitSet holders = copies.holders(shard);
    roster.filter(holders, state -> !state.keepsCopies()).stream()
        .forEach(node -> copies.take(shard, node));
    while (holders.cardinality() > wanted) {
      copies.take(shard, mostCrowded(shard, holders));
    }
  }

  private void fill(int shard) {
    BitSet holders = copies.holders(shard);
    int limit = 1;
    while (holders.cardinality() < wanted && limit <= wanted) {
      int node = copies.lightest(roster.roomFor(holders, limit), shard);
      if (node < 0) {
        limit++;
      } else {
        copies.give(shard, node);
      }
    }
  }

  /// Moves copies while a zone has two more than another that has room.
  private void spread(int shard) {
    BitSet holders = copies.holders(shard);
    for (int turn = 0; turn < wanted; turn++) {
      int giver = mostCrowded(shard, roster.filter(holders, State.ACTIVE::equals));
      if (giver < 0 || roster.roomFor(holders, roster.crowding(giver, holders) - 1).isEmpty()) {
        return;
      }
      copies.take(shard, giver);
      fill(shard);
    }
  }

  private int mostCrowded(int shard, BitSet candidates) {
    BitSet holders = copies.holders(shard);
    return candidates.stream()
        .boxed()
        .max(
            comparingInt((Integer node) -> roster.crowding(node, holders))
                .thenComparing(node -> !isPinned(shard, node))
                .thenComparingInt(copies::load))
        .orElse(-1);
  }

  private void placeLeaders() {
    for (int shard = 0; shard < leaders.shardCount(); shard++) {
      int leader = leaders.holders(shard).nextSetBit(0);
      if (leader >= 0 && !mayLead(shard).get(leader)) {
        leaders.take(shard, leader);
      }
    }
    for (int shard = 0; shard < leaders.shardCount(); shard++) {
      int node = leaders.holders(shard).isEmpty() ? leaders.lightest(mayLead(shard), shard) : -1;
      if (node >= 0) {
        leaders.give(shard, node);
      }
    }
    Leveller.level(leaders, roster.active(), (shard, _) -> mayLead(shard));
  }

  private BitSet mayLead(int shard) {
    BitSet nodes = roster.active();
    nodes.and(copies.holders(shard));
    String pinned = pins.get(shard);
    if (pinned != null && roster.has(pinned) && nodes.get(roster.numberOf(pinned))) {
      nodes.clear();
      nodes.set(roster.numberOf(pinned));
    }
    return nodes;
  }

  private IntStream shards() {
    return IntStream.range(0, copies.shardCount());
  }
}
