package io.santoku.engine.item;

import io.santoku.engine.memory.Memory;
import java.util.Arrays;

/// Pulls the nodes that a batch of searches of one [RankedTree] will visit into the CPU's cache.
///
/// A search is one cache miss after another. Taking all of them down a level at a time lets the
/// misses overlap. The caller holds the lock.
final class TreePrefetcher {
  private static final int LINE_BYTES = 64;

  private long[] nodes = {};

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private long sink;

  void run(long root, long[] numbers, int count) {
    if (nodes.length < count) {
      nodes = new long[numbers.length];
    }
    int height = Memory.getInt(root + Root.HEIGHT);
    Arrays.fill(nodes, Memory.getLong(root + Root.TOP));
    for (int level = 1; level <= height; level++) {
      for (int i = 0; i < count; i++) {
        nodes[i] = Branch.child(nodes[i], Branch.lastBelow(nodes[i], numbers[i] + 1));
      }
      // The levels above these stay in the cache by themselves.
      if (level >= height - 1) {
        touch(count, level == height);
      }
    }
  }

  private void touch(int count, boolean areLeaves) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.peekLong(nodes[i]);
    }
    for (int i = 0; i < count; i++) {
      long end =
          areLeaves ? Page.end(nodes[i]) : Branch.firstNumberAt(nodes[i], Branch.count(nodes[i]));
      for (long line = (nodes[i] | (LINE_BYTES - 1)) + 1; line < end; line += LINE_BYTES) {
        sum += Memory.peekLong(line);
      }
    }
    sink += sum;
  }
}
