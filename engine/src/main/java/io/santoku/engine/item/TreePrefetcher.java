package io.santoku.engine.item;

import io.santoku.engine.memory.Memory;
import java.util.Arrays;

/// Makes a batch of searches of one [RankedTree] ahead of time, by their numbers alone. The caller
/// holds the lock.
///
/// A search is one cache miss after another. Taking all of them a step at a time lets the misses
/// overlap, and fetches only the lines that they need. Each leaves a *route*, which is only a
/// guess, and a *slot*, which is good until the tree [moves anything][#forgetSlots].
final class TreePrefetcher {
  static final long NO_ROUTE = -1;

  private static final int LINE_BYTES = 64;

  /// Of an item, enough to hold its number and its lengths.
  private static final int HEAD_BYTES = 2 + Long.BYTES;

  private long[] numbers = {};
  private long[] routes = {};

  /// Where each search is: on a node, then on a slot, and at zero if it has found none.
  private long[] places = {};

  /// In a branch, the children that are still in question.
  private int[] lows = {};

  private int[] spans = {};
  private long[] leafEnds = {};

  /// The searches that are still on their way through a leaf.
  private int[] walking = {};

  private int count;
  private int current;
  private boolean hasSlots;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private long sink;

  void run(long root, long[] sought) {
    numbers = sought;
    count = sought.length;
    current = 0;
    if (places.length < count) {
      routes = new long[count];
      places = new long[count];
      lows = new int[count];
      spans = new int[count];
      leafEnds = new long[count];
      walking = new int[count];
    }
    Arrays.fill(routes, 0);
    Arrays.fill(places, Memory.getLong(root + Root.TOP));
    int height = Memory.getInt(root + Root.HEIGHT);
    for (int level = 0; level < height; level++) {
      descend(level);
    }
    enterLeaves();
    int left = count;
    while (left > 0) {
      touchHeads(left);
      left = walkOn(left);
    }
    touchItems();
    hasSlots = true;
  }

  void forgetSlots() {
    hasSlots = false;
  }

  /// The child that a number led to at each level, a byte each from the lowest.
  long routeOf(long number) {
    return isExpected(number) ? routes[current] : NO_ROUTE;
  }

  /// The first slot of the route's leaf whose number is no lower, or zero if that is not known.
  long slotOf(long number) {
    return hasSlots && isExpected(number) ? places[current] : 0;
  }

  /// Numbers are asked for in their order, and each perhaps more than once.
  private boolean isExpected(long number) {
    if (current + 1 < count && numbers[current + 1] == number) {
      current++;
    }
    return current < count && numbers[current] == number;
  }

  /// Takes each search to the last child whose first number is no higher, or else to the first.
  private void descend(int level) {
    int widest = 0;
    for (int i = 0; i < count; i++) {
      lows[i] = 0;
      spans[i] = Branch.count(places[i]);
      widest = Math.max(widest, spans[i]);
    }
    for (; widest > 1; widest -= widest / 2) {
      bisect();
    }
    for (int i = 0; i < count; i++) {
      routes[i] |= (long) lows[i] << (Byte.SIZE * level);
      places[i] = Branch.child(places[i], lows[i]);
    }
  }

  /// With no jump to mispredict, which would throw away the reads that are on their way.
  private void bisect() {
    for (int i = 0; i < count; i++) {
      int half = spans[i] >>> 1;
      long middle = Branch.firstNumber(places[i], lows[i] + half);
      lows[i] += half & (Branch.isBelow(numbers[i], middle) - 1);
      spans[i] -= half;
    }
  }

  private void enterLeaves() {
    for (int i = 0; i < count; i++) {
      leafEnds[i] = Page.end(places[i]);
      places[i] = Page.start(places[i]);
      walking[i] = i;
    }
  }

  private void touchHeads(int left) {
    long sum = 0;
    for (int i = 0; i < left; i++) {
      long slot = places[walking[i]];
      sum +=
          Memory.getByte(slot)
              + Memory.getByte(Math.min(slot + HEAD_BYTES, leafEnds[walking[i]]) - 1);
    }
    sink += sum;
  }

  /// Takes each search to its slot, or to a line that is yet to be fetched. Returns how many go on.
  private int walkOn(int left) {
    int goingOn = 0;
    for (int i = 0; i < left; i++) {
      int search = walking[i];
      long slot = places[search];
      long end = leafEnds[search];
      long fetched = Math.min((slot | (LINE_BYTES - 1)) + 1, end);
      while (slot < fetched && Items.number(slot) < numbers[search]) {
        slot += Items.size(slot);
      }
      places[search] = slot < end ? slot : 0;
      if (slot >= fetched && slot < end) {
        walking[goingOn++] = search;
      }
    }
    return goingOn;
  }

  private void touchItems() {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      if (places[i] != 0) {
        long item = Items.resolve(places[i]);
        long last = item + Items.size(item) - 1;
        sum += Memory.getByte(Math.min(item + LINE_BYTES, last));
        sum += Memory.getByte(Math.min(item + 2 * LINE_BYTES, last));
      }
    }
    sink += sum;
  }
}
