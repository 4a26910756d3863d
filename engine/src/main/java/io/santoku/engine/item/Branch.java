package io.santoku.engine.item;

import io.santoku.engine.memory.Memory;

/// The layout of a [RankedTree]'s inner node.
///
///     | count: i64 | firstNumber: i64 | size: i64 | child: i64 | firstNumber | size | child | ...
///
/// `size` counts the items beneath a child, and `firstNumber` is the number of the first of them.
/// No name is kept here: where numbers tie, a search looks at that first item itself.
final class Branch {
  static final int FANOUT = 42;

  private static final int HEADER_BYTES = 8;
  private static final int ENTRY_BYTES = 24;
  private static final int STRIDE = 6;
  static final int BYTES = HEADER_BYTES + FANOUT * ENTRY_BYTES;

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
    return entry(branch, index);
  }

  static long sizeAt(long branch, int index) {
    return entry(branch, index) + 8;
  }

  static long childAt(long branch, int index) {
    return entry(branch, index) + 16;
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
    pages.move(
        entry(branch, index), entry(branch, index + 1), (count(branch) - index) * ENTRY_BYTES);
    pages.putLong(firstNumberAt(branch, index), firstNumber);
    pages.putLong(sizeAt(branch, index), size);
    pages.putLong(childAt(branch, index), child);
    pages.add(branch, 1);
  }

  static void remove(Pages pages, long branch, int index) {
    pages.move(
        entry(branch, index + 1), entry(branch, index), (count(branch) - index - 1) * ENTRY_BYTES);
    pages.add(branch, -1);
  }

  /// Moves the children from `first` on to the end of another branch.
  static void transfer(Pages pages, long from, int first, long to) {
    int moved = count(from) - first;
    pages.move(entry(from, first), entry(to, count(to)), moved * ENTRY_BYTES);
    pages.add(to, moved);
    pages.add(from, -moved);
  }

  /// One or zero, by arithmetic that survives overflow.
  private static int isBelow(long first, long second) {
    long difference = first - second;
    return (int) ((difference ^ ((first ^ second) & (difference ^ first))) >>> (Long.SIZE - 1));
  }

  private static long entry(long branch, int index) {
    return branch + HEADER_BYTES + (long) index * ENTRY_BYTES;
  }
}
