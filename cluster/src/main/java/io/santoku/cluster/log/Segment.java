package io.santoku.cluster.log;

import java.util.Arrays;

/// Where the entries of one file lie, at four bytes of heap for each. Not thread-safe.
final class Segment {
  final SegmentHeader header;

  /// Of each entry, and then of the end of the last.
  private int[] offsets = {SegmentHeader.BYTES};

  private int count;

  Segment(SegmentHeader header) {
    this.header = header;
  }

  long firstIndex() {
    return header.firstIndex();
  }

  long nextIndex() {
    return firstIndex() + count;
  }

  int offsetOf(long index) {
    return offsets[(int) (index - firstIndex())];
  }

  int endOffset() {
    return offsets[count];
  }

  void add(int entryBytes) {
    if (count + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * offsets.length);
    }
    offsets[count + 1] = Math.addExact(offsets[count], entryBytes);
    count++;
  }

  /// Forgets the entries from that index on, and expects no more.
  void endBefore(long index) {
    count = Math.clamp(index - firstIndex(), 0, count);
    offsets = Arrays.copyOf(offsets, count + 1);
  }
}
