package io.santoku.engine.memory;

import org.jspecify.annotations.Nullable;

/// One thread's stock of small free blocks, so that most allocations take no lock.
///
/// Any thread may free any block. The block freed last is the next one handed out, so a caller can
/// make sure of a later allocation by freeing a spare first.
public final class BlockCache implements AutoCloseable {
  private static final int CACHED_CLASSES = Allocator.classOf(1024) + 1;
  private static final int CAPACITY = 64;
  private static final int BATCH = CAPACITY / 2;

  private final Allocator allocator;
  private final long[] @Nullable [] stocks = new long[CACHED_CLASSES][];
  private final int[] counts = new int[CACHED_CLASSES];

  public BlockCache(Allocator allocator) {
    this.allocator = allocator;
  }

  public Allocator allocator() {
    return allocator;
  }

  /// As [Allocator#allocate].
  public long allocate(int size) {
    int sizeClass = Allocator.classOf(size);
    if (sizeClass >= CACHED_CLASSES) {
      return allocator.allocate(size);
    }
    long[] stock = stock(sizeClass);
    if (counts[sizeClass] == 0) {
      counts[sizeClass] = allocator.group(sizeClass).take(stock, 0, BATCH);
    }
    long address = stock[--counts[sizeClass]];
    allocator.markAllocated(address, size);
    return address;
  }

  /// As [Allocator#free].
  public void free(long address, int size) {
    int sizeClass = Allocator.classOf(size);
    if (sizeClass >= CACHED_CLASSES) {
      allocator.free(address, size);
      return;
    }
    allocator.markFreed(address, size);
    long[] stock = stock(sizeClass);
    if (counts[sizeClass] == CAPACITY) {
      allocator.group(sizeClass).giveBack(stock, BATCH, CAPACITY);
      counts[sizeClass] = BATCH;
    }
    stock[counts[sizeClass]++] = address;
  }

  /// Makes sure that the next `count` allocations of a small size succeed, or throws.
  public void reserve(int size, int count) {
    if (count > BATCH) {
      throw new MemoryExhaustedException("cannot reserve " + count + " blocks at once");
    }
    int sizeClass = Allocator.classOf(size);
    while (counts[sizeClass] < count) {
      counts[sizeClass] =
          allocator.group(sizeClass).take(stock(sizeClass), counts[sizeClass], BATCH);
    }
  }

  /// Returns the stock, which would otherwise keep nearly empty slabs alive.
  public void trim() {
    for (int sizeClass = 0; sizeClass < CACHED_CLASSES; sizeClass++) {
      if (counts[sizeClass] > 0) {
        allocator.group(sizeClass).giveBack(stock(sizeClass), 0, counts[sizeClass]);
        counts[sizeClass] = 0;
      }
    }
  }

  @Override
  public void close() {
    trim();
  }

  private long[] stock(int sizeClass) {
    long[] stock = stocks[sizeClass];
    if (stock == null) {
      stock = new long[CAPACITY];
      stocks[sizeClass] = stock;
    }
    return stock;
  }
}
