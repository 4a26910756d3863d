package io.santoku.redis.geo;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;

/// The places that a search has found, off-heap, to be taken one by one.
///
///     | meters: f64 | cell: u8 | rank: u56 | ...
///
/// To be taken by distance they become a binary heap, so the nearest few of many cost little more
/// than finding them. Ties go to the one found first, which has the lower cell and rank.
final class Matches implements AutoCloseable {
  enum Order {
    AS_FOUND,
    NEAREST_FIRST,
    FURTHEST_FIRST
  }

  private static final int MATCH_BYTES = 2 * Long.BYTES;
  private static final int RANK_BITS = 56;

  private final GrowableBuffer buffer;
  private final Order order;
  private int size;
  private int taken;

  /// The match that was taken last.
  private int current;

  Matches(Allocator allocator, Order order) {
    this.buffer = new GrowableBuffer(allocator);
    this.order = order;
  }

  void add(double meters, int cell, long rank) {
    long match = buffer.extend(MATCH_BYTES);
    Memory.putLong(match, Double.doubleToRawLongBits(meters));
    Memory.putLong(match + Long.BYTES, (long) cell << RANK_BITS | rank);
    size++;
  }

  int size() {
    return size;
  }

  /// Goes to the next match, of which there must be one. None may be added afterwards.
  void take() {
    if (order == Order.AS_FOUND) {
      current = taken++;
      return;
    }
    if (taken == 0) {
      for (int parent = size / 2 - 1; parent >= 0; parent--) {
        sink(parent, size);
      }
    }
    current = size - ++taken;
    swap(0, current);
    sink(0, current);
  }

  double meters() {
    return metersOf(current);
  }

  long rank() {
    return originOf(current) & ((1L << RANK_BITS) - 1);
  }

  @Override
  public void close() {
    buffer.close();
  }

  private void sink(int start, int heapSize) {
    for (int parent = start, child; (child = 2 * parent + 1) < heapSize; parent = child) {
      if (child + 1 < heapSize && precedes(child + 1, child)) {
        child++;
      }
      if (precedes(parent, child)) {
        return;
      }
      swap(parent, child);
    }
  }

  private boolean precedes(int first, int second) {
    if (metersOf(first) == metersOf(second)) {
      return originOf(first) < originOf(second);
    }
    return order == Order.NEAREST_FIRST
        ? metersOf(first) < metersOf(second)
        : metersOf(first) > metersOf(second);
  }

  private void swap(int first, int second) {
    for (int offset = 0; offset < MATCH_BYTES; offset += Long.BYTES) {
      long word = Memory.getLong(addressOf(first) + offset);
      Memory.putLong(addressOf(first) + offset, Memory.getLong(addressOf(second) + offset));
      Memory.putLong(addressOf(second) + offset, word);
    }
  }

  private double metersOf(int index) {
    return Double.longBitsToDouble(Memory.getLong(addressOf(index)));
  }

  private long originOf(int index) {
    return Memory.getLong(addressOf(index) + Long.BYTES);
  }

  private long addressOf(int index) {
    return buffer.address() + (long) index * MATCH_BYTES;
  }
}
