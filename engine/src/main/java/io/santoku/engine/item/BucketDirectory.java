package io.santoku.engine.item;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;

/// Where a [HashTable]'s buckets are: a *cell* for each, holding the address of its [Page].
///
/// Cells lie in segments of 4 KiB, listed in an array, so growing never copies much. The first
/// segment starts small and doubles.
final class BucketDirectory {
  private static final int SEGMENT_SHIFT = 9;
  private static final int SEGMENT_CELLS = 1 << SEGMENT_SHIFT;

  private final Pages pages;

  BucketDirectory(Pages pages) {
    this.pages = pages;
  }

  static long peekCell(Allocator allocator, long root, int index) {
    long segments = allocator.peekLong(root + Root.SEGMENTS);
    return cellIn(
        allocator.peekLong(segments + (long) (index >>> SEGMENT_SHIFT) * Long.BYTES), index);
  }

  int count() {
    return field(Root.BUCKET_COUNT);
  }

  long cell(int index) {
    return cellIn(Memory.getLong(segmentReference(index >>> SEGMENT_SHIFT)), index);
  }

  /// Makes sure that [#add] has a cell to use.
  void reserve() {
    int cells = field(Root.CELL_COUNT);
    if (count() < cells) {
      return;
    }
    int segment = cells >>> SEGMENT_SHIFT;
    if (segment == field(Root.SEGMENT_CAPACITY)) {
      setField(Root.SEGMENT_CAPACITY, doubleArray(pages.root + Root.SEGMENTS, segment));
    }
    if (segment == 0) {
      setField(Root.CELL_COUNT, doubleArray(segmentReference(0), cells));
    } else {
      pages.putLong(segmentReference(segment), pages.allocate(SEGMENT_CELLS * Long.BYTES));
      setField(Root.CELL_COUNT, cells + SEGMENT_CELLS);
    }
  }

  void add(long page) {
    pages.putLong(cell(count()), page);
    setField(Root.BUCKET_COUNT, count() + 1);
  }

  void removeLast() {
    int count = count() - 1;
    setField(Root.BUCKET_COUNT, count);
    int cells = field(Root.CELL_COUNT);
    if (cells > SEGMENT_CELLS && count <= cells - SEGMENT_CELLS) {
      pages.free(
          Memory.getLong(segmentReference((cells >>> SEGMENT_SHIFT) - 1)),
          SEGMENT_CELLS * Long.BYTES);
      setField(Root.CELL_COUNT, cells - SEGMENT_CELLS);
    }
  }

  /// Frees what is left once every bucket has been removed.
  void destroy() {
    if (field(Root.CELL_COUNT) > 0) {
      pages.free(Memory.getLong(segmentReference(0)), field(Root.CELL_COUNT) * Long.BYTES);
    }
    if (field(Root.SEGMENT_CAPACITY) > 0) {
      pages.free(segmentReference(0), field(Root.SEGMENT_CAPACITY) * Long.BYTES);
    }
  }

  /// Offers to compaction whatever starts with this bucket.
  void relocateAt(int index) {
    if (index == 0) {
      pages.relocate(pages.root + Root.SEGMENTS, field(Root.SEGMENT_CAPACITY) * Long.BYTES);
    }
    if (index % SEGMENT_CELLS == 0) {
      pages.relocate(
          segmentReference(index >>> SEGMENT_SHIFT),
          Math.min(field(Root.CELL_COUNT), SEGMENT_CELLS) * Long.BYTES);
    }
  }

  /// Returns the new length.
  private int doubleArray(long reference, int length) {
    int doubled = Math.max(2 * length, 1);
    long array = pages.allocate(doubled * Long.BYTES);
    if (length > 0) {
      Memory.copy(Memory.getLong(reference), array, (long) length * Long.BYTES);
      pages.free(Memory.getLong(reference), length * Long.BYTES);
    }
    pages.putLong(reference, array);
    return doubled;
  }

  private static long cellIn(long segment, int index) {
    return segment + (long) (index & (SEGMENT_CELLS - 1)) * Long.BYTES;
  }

  private long segmentReference(int segment) {
    return Memory.getLong(pages.root + Root.SEGMENTS) + (long) segment * Long.BYTES;
  }

  private int field(int offset) {
    return Memory.getInt(pages.root + offset);
  }

  private void setField(int offset, int value) {
    pages.putInt(pages.root + offset, value);
  }
}
