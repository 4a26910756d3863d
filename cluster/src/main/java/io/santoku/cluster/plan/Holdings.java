package io.santoku.cluster.plan;

import java.util.Arrays;
import java.util.BitSet;

/// Which nodes are to have something of each shard, be it a copy or the lead, beside those that
/// have it now. The sets that it returns are its own, and only to be read.
final class Holdings {
  private final BitSet[] present;
  private final BitSet[] holders;
  private final BitSet[] held;
  private final int[] loads;
  private final BitSet changed = new BitSet();

  /// `present` has the nodes of each shard.
  Holdings(BitSet[] present, int nodeCount) {
    this.present = present;
    this.holders = new BitSet[present.length];
    this.held = new BitSet[nodeCount];
    this.loads = new int[nodeCount];
    Arrays.setAll(holders, _ -> new BitSet());
    Arrays.setAll(held, _ -> new BitSet());
    for (int shard = 0; shard < present.length; shard++) {
      for (int node : present[shard].stream().toArray()) {
        give(shard, node);
      }
    }
  }

  int shardCount() {
    return holders.length;
  }

  int nodeCount() {
    return held.length;
  }

  BitSet present(int shard) {
    return present[shard];
  }

  BitSet holders(int shard) {
    return holders[shard];
  }

  BitSet heldBy(int node) {
    return held[node];
  }

  int load(int node) {
    return loads[node];
  }

  /// The shards whose holders are not the present ones.
  BitSet changed() {
    return changed;
  }

  void give(int shard, int node) {
    set(shard, node, true);
  }

  void take(int shard, int node) {
    set(shard, node, false);
  }

  /// The one with the least, or -1 of none. Ties fall differently for each `salt`, so that a node
  /// shares its shards with many others, which then share the work when it fails.
  int lightest(BitSet nodes, int salt) {
    int best = -1;
    long bestRank = Long.MAX_VALUE;
    for (int node = nodes.nextSetBit(0); node >= 0; node = nodes.nextSetBit(node + 1)) {
      long rank = ((long) loads[node] << Integer.SIZE) + scatter(salt, node);
      if (rank < bestRank) {
        best = node;
        bestRank = rank;
      }
    }
    return best;
  }

  /// A hash of the two, which is not negative.
  static int scatter(int one, int other) {
    long mixed = (((long) one << Integer.SIZE) + other + 1) * 0x9E3779B97F4A7C15L;
    return (int) (((mixed ^ (mixed >>> 29)) * 0x9E3779B97F4A7C15L) >>> 33);
  }

  private void set(int shard, int node, boolean holds) {
    assert holders[shard].get(node) != holds : "shard " + shard + " on node " + node;
    holders[shard].set(node, holds);
    held[node].set(shard, holds);
    loads[node] += holds ? 1 : -1;
    changed.set(shard, !holders[shard].equals(present[shard]));
  }
}
