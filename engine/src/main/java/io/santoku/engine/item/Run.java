package io.santoku.engine.item;

/// A position in a run of slots, from the first to just past the last. It remembers the offsets
/// that it has passed, so going back costs nothing.
final class Run {
  private int[] offsets = new int[128];
  private long start;
  private int count;
  private int index;
  private int furthest;

  void wrap(long start, int count) {
    this.start = start;
    this.count = count;
    index = 0;
    furthest = 0;
    if (count >= offsets.length) {
      offsets = new int[2 * count];
    }
  }

  int index() {
    return index;
  }

  int count() {
    return count;
  }

  /// Where the slot is, or where one would be appended.
  long address() {
    return start + offsets[index];
  }

  /// Zero past the last.
  long slot() {
    return index < count ? address() : 0;
  }

  long moveTo(int wanted) {
    for (int offset = offsets[furthest]; furthest < wanted; offsets[++furthest] = offset) {
      offset += Items.size(start + offset);
    }
    index = wanted;
    return slot();
  }

  /// Goes on to the first slot that does not sort before this number and name.
  long skipBefore(long number, long name, int length) {
    int passed = index;
    int offset = offsets[passed];
    while (passed < count && Items.compare(start + offset, number, name, length) < 0) {
      offset += Items.size(start + offset);
      offsets[++passed] = offset;
    }
    index = passed;
    furthest = Math.max(furthest, passed);
    return slot();
  }
}
