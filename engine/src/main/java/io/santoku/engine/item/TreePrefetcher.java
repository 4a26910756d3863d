package io.santoku.engine.item;

import io.santoku.engine.memory.Memory;
import java.util.Arrays;

/// Pulls the nodes that a batch of searches of one [RankedTree] will visit into the CPU's cache.
///
/// A search is one cache miss after another. Taking all of them down a level at a time lets the
/// misses overlap. The caller holds the lock.
final class TreePrefetcher {
  static final long NO_ROUTE = -1;

  private static final int LINE_BYTES = 64;

  private long[] nodes = {};
  private long[] expected = {};
  private long[] routes = {};
  private int expectedCount;
  private int nextExpected;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private long sink;

  void run(long root, long[] numbers, int count) {
    if (nodes.length < count) {
      nodes = new long[count];
      routes = new long[count];
    }
    expected = numbers;
    expectedCount = count;
    nextExpected = 0;
    Arrays.fill(routes, 0);
    int height = Memory.getInt(root + Root.HEIGHT);
    Arrays.fill(nodes, Memory.getLong(root + Root.TOP));
    for (int level = 1; level <= height; level++) {
      for (int i = 0; i < count; i++) {
        int index = Branch.lastBelow(nodes[i], numbers[i] + 1);
        routes[i] |= (long) index << (Byte.SIZE * (level - 1));
        nodes[i] = Branch.child(nodes[i], index);
      }
      // The levels above these stay in the cache by themselves.
      if (level >= height - 1) {
        touch(count, level == height);
      }
    }
  }

  /// If this is the next number expected, the child that it led to at each level, a byte each from
  /// the lowest. It is only a guess, as the tree may have changed, or be another.
  long routeOf(long number) {
    return nextExpected < expectedCount && expected[nextExpected] == number
        ? routes[nextExpected++]
        : NO_ROUTE;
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
