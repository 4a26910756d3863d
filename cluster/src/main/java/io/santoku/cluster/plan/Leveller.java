package io.santoku.cluster.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// Evens out [Holdings], as far as a rule about who may take what allows.
///
/// It looks for a chain from one of the fullest nodes to one that has at least two fewer, in which
/// each node passes one shard to the next. Each chain lowers the sum of the loads' squares, and
/// when there is none that sum is the least possible (Harvey and others, "Semi-matchings for
/// bipartite graphs and load balancing", 2006). Most chains have one link.
///
/// A link is *free* if it only amends a change that is planned anyway. Free links are tried first,
/// which keeps the movement close to the least.
final class Leveller {
  /// The rule.
  interface Takers {
    /// A new set, of the nodes that may have the shard in place of `giver`.
    BitSet of(int shard, int giver);
  }

  private static final int NOBODY = -1;

  private final Holdings holdings;
  private final Takers takers;
  private final BitSet uneven;

  // The search: the nodes in the order of reaching them, and the link that led to each.
  private final List<Integer> reached = new ArrayList<>();
  private final BitSet unreached = new BitSet();
  private final int[] givers;
  private final int[] shards;
  private int chains;

  private Leveller(Holdings holdings, BitSet nodes, Takers takers) {
    this.holdings = holdings;
    this.takers = takers;
    this.uneven = nodes;
    this.givers = new int[holdings.nodeCount()];
    this.shards = new int[holdings.nodeCount()];
  }

  /// Only `nodes` give or take. That set is used up.
  static void level(Holdings holdings, BitSet nodes, Takers takers) {
    new Leveller(holdings, nodes, takers).run();
  }

  private void run() {
    while (!uneven.isEmpty()) {
      int end = search();
      if (end == NOBODY) {
        // These can pass shards only to one another, and are within one.
        reached.forEach(uneven::clear);
        continue;
      }
      for (int node = end; givers[node] != NOBODY; node = givers[node]) {
        holdings.take(shards[node], givers[node]);
        holdings.give(shards[node], node);
      }
      chains++;
    }
  }

  /// Returns the end of a chain.
  private int search() {
    int most = uneven.stream().map(holdings::load).max().orElseThrow();
    reached.clear();
    unreached.clear();
    unreached.or(uneven);
    uneven.stream()
        .filter(node -> holdings.load(node) == most)
        .forEach(node -> reach(node, NOBODY));
    int triedFree = 0;
    int tried = 0;
    while (tried < reached.size() && !unreached.isEmpty()) {
      boolean isFree = triedFree < reached.size();
      int giver = reached.get(isFree ? triedFree++ : tried++);
      int end = holdings.lightest(extend(giver, isFree), chains);
      if (end != NOBODY && holdings.load(end) <= most - 2) {
        return end;
      }
    }
    return NOBODY;
  }

  /// Follows the links from a node, and returns the nodes that are new.
  private BitSet extend(int giver, boolean isFree) {
    var offered = (BitSet) holdings.heldBy(giver).clone();
    if (isFree) {
      offered.and(holdings.changed());
    }
    // Two links that are each allowed might not be together, if they were of one shard.
    for (int node = giver; givers[node] != NOBODY; node = givers[node]) {
      offered.clear(shards[node]);
    }
    var found = new BitSet();
    int shard = Holdings.scatter(chains, giver) % holdings.shardCount();
    while (!offered.isEmpty() && !unreached.isEmpty()) {
      int next = offered.nextSetBit(shard);
      shard = next < 0 ? offered.nextSetBit(0) : next;
      offered.clear(shard);
      BitSet willing = takers.of(shard, giver);
      willing.and(unreached);
      if (isFree && holdings.present(shard).get(giver)) {
        willing.and(holdings.present(shard));
      }
      for (int node = willing.nextSetBit(0); node >= 0; node = willing.nextSetBit(node + 1)) {
        shards[node] = shard;
        reach(node, giver);
      }
      found.or(willing);
    }
    return found;
  }

  private void reach(int node, int giver) {
    givers[node] = giver;
    reached.add(node);
    unreached.clear(node);
  }
}
