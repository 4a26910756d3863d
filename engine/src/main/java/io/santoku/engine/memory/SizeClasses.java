package io.santoku.engine.memory;

/// The sizes that blocks come in: every 8 bytes up to 256, where most records lie, and then eight
/// steps to each doubling. Rounding up wastes at most a ninth, and makes growth by appending cheap.
public final class SizeClasses {
  public static final int MAX_BLOCK_BYTES = 7 << 28;

  /// One more than requests can reach, for the gap of checked mode.
  static final int COUNT = indexOf(MAX_BLOCK_BYTES) + 2;

  private static final int LINEAR_LIMIT_SHIFT = 8;
  private static final int LINEAR_CLASSES = 32;
  private static final int STEPS_SHIFT = 3;
  private static final int STEPS = 1 << STEPS_SHIFT;

  private SizeClasses() {}

  /// How many bytes a request for `size` bytes really gets, all of them usable.
  public static int capacityFor(int size) {
    return size <= 1 << LINEAR_LIMIT_SHIFT ? (size + 7) & -8 : blockBytes(indexOf(size));
  }

  static int indexOf(int size) {
    int last = size - 1;
    if (size <= 1 << LINEAR_LIMIT_SHIFT) {
      return last >> 3;
    }
    int magnitude = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(last);
    int step = (last >> (magnitude - STEPS_SHIFT)) - STEPS;
    return LINEAR_CLASSES + (magnitude - LINEAR_LIMIT_SHIFT) * STEPS + step;
  }

  static int blockBytes(int index) {
    if (index < LINEAR_CLASSES) {
      return (index + 1) << 3;
    }
    int magnitude = LINEAR_LIMIT_SHIFT + (index - LINEAR_CLASSES) / STEPS;
    int step = (index - LINEAR_CLASSES) % STEPS;
    return (STEPS + step + 1) << (magnitude - STEPS_SHIFT);
  }

  /// The fewest pages that blocks of this size fill to within a sixty-fourth.
  static int slabPages(int blockBytes) {
    for (int pages = Math.ceilDiv(blockBytes, PagePool.PAGE_BYTES); ; pages++) {
      long slabBytes = (long) pages << PagePool.PAGE_SHIFT;
      if (slabBytes % blockBytes <= slabBytes / 64) {
        return pages;
      }
    }
  }
}
