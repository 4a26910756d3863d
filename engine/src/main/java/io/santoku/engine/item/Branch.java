package io.santoku.engine.item;

import io.santoku.engine.memory.Memory;

/// The layout of a [RankedTree]'s inner node.
///
///     | count: i64 | firstNumbers: 42 x i64 | children: 42 x i64 | sizes: 42 x i64 |
///
/// `size` counts the items beneath a child, and `firstNumber` is the number of the first of them.
/// No name is kept here: where numbers tie, a search looks at that first item itself.
final class Branch {
  static final int FANOUT = 42;

  private static final int HEADER_BYTES = 8;
  private static final int COLUMN_BYTES = FANOUT * Long.BYTES;
  private static final int STRIDE = 6;
  static final int BYTES = HEADER_BYTES + 3 * COLUMN_BYTES;

  private Branch() {}

  static long create(Pages pages) {
    long branch = pages.allocate(BYTES);
    Memory.putLong(branch, 0);
    return branch;
  }

  static int count(long branch) {
    return (int) Memory.getLong(branch);
  }

  static long firstNumberAt(long branch, int index) {
    return branch + HEADER_BYTES + (long) index * Long.BYTES;
  }

  static long sizeAt(long branch, int index) {
    return firstNumberAt(branch, index) + 2 * COLUMN_BYTES;
  }

  static long childAt(long branch, int index) {
    return firstNumberAt(branch, index) + COLUMN_BYTES;
  }

  static long firstNumber(long branch, int index) {
    return Memory.getLong(firstNumberAt(branch, index));
  }

  static long size(long branch, int index) {
    return Memory.getLong(sizeAt(branch, index));
  }

  static long child(long branch, int index) {
    return Memory.getLong(childAt(branch, index));
  }

  /// The last child whose first number is lower, or else the first. It counts instead of bisecting,
  /// so that no read waits for another and no jump is mispredicted; see `zadd-32`.
  static int lastBelow(long branch, long number) {
    int count = count(branch);
    int stride = 0;
    for (int i = STRIDE; i < count; i += STRIDE) {
      stride += isBelow(firstNumber(branch, i), number);
    }
    int first = stride * STRIDE;
    int last = first;
    for (int i = 1; i < STRIDE; i++) {
      last += isBelow(firstNumber(branch, Math.min(first + i, count - 1)), number);
    }
    return Math.min(last, count - 1);
  }

  /// The items beneath the children before this one.
  static long sizeBefore(long branch, int index) {
    long size = 0;
    for (int i = 0; i < index; i++) {
      size += size(branch, i);
    }
    return size;
  }

  static void insert(Pages pages, long branch, int index, long firstNumber, long size, long child) {
    move(pages, branch, index, branch, index + 1, count(branch) - index);
    pages.putLong(firstNumberAt(branch, index), firstNumber);
    pages.putLong(sizeAt(branch, index), size);
    pages.putLong(childAt(branch, index), child);
    pages.add(branch, 1);
  }

  static void remove(Pages pages, long branch, int index) {
    move(pages, branch, index + 1, branch, index, count(branch) - index - 1);
    pages.add(branch, -1);
  }

  /// Moves the children from `first` on to the end of another branch.
  static void transfer(Pages pages, long from, int first, long to) {
    int moved = count(from) - first;
    move(pages, from, first, to, count(to), moved);
    pages.add(to, moved);
    pages.add(from, -moved);
  }

  /// One or zero, by arithmetic that survives overflow.
  static int isBelow(long first, long second) {
    long difference = first - second;
    return (int) ((difference ^ ((first ^ second) & (difference ^ first))) >>> (Long.SIZE - 1));
  }

  private static void move(Pages pages, long from, int first, long to, int index, int count) {
    pages.move(firstNumberAt(from, first), firstNumberAt(to, index), count * Long.BYTES);
    pages.move(childAt(from, first), childAt(to, index), count * Long.BYTES);
    pages.move(sizeAt(from, first), sizeAt(to, index), count * Long.BYTES);
  }
}
