package io.santoku.engine.memory;

/// Contiguous off-heap bytes that grow as they are appended to. Empty, it holds no memory.
///
/// Growing moves the bytes, so an address is good only until the next append. Not thread-safe.
public final class GrowableBuffer implements AutoCloseable {
  private static final int MIN_CAPACITY = 256;

  private final Allocator allocator;
  private long address;
  private int capacity;
  private int length;

  public GrowableBuffer(Allocator allocator) {
    this.allocator = allocator;
  }

  public long address() {
    return address;
  }

  public int length() {
    return length;
  }

  public int capacity() {
    return capacity;
  }

  /// Makes sure that `extra` more bytes can be appended, or throws [MemoryExhaustedException].
  public void reserve(long extra) {
    if (extra > capacity - length) {
      grow(length + extra);
    }
  }

  /// Appends `count` undefined bytes, and returns their address for the caller to fill.
  public long extend(int count) {
    reserve(count);
    long start = address + length;
    length += count;
    return start;
  }

  public void append(long from, int count) {
    Memory.copy(from, extend(count), count);
  }

  public void append(byte[] bytes) {
    Memory.copy(bytes, 0, extend(bytes.length), bytes.length);
  }

  public void truncate(int newLength) {
    length = newLength;
  }

  public void removeFirst(int count) {
    Memory.copy(address + count, address, length - count);
    length -= count;
  }

  /// Empties the buffer, keeping its memory for reuse if that is at most `keptBytes`.
  public void clear(int keptBytes) {
    length = 0;
    if (capacity > keptBytes) {
      allocator.free(address, capacity);
      address = 0;
      capacity = 0;
    }
  }

  /// Frees the memory. The buffer may be used again.
  @Override
  public void close() {
    clear(0);
  }

  private void grow(long needed) {
    if (needed > SizeClasses.MAX_BLOCK_BYTES) {
      throw new MemoryExhaustedException("no buffer can hold " + needed + " bytes");
    }
    int wanted =
        Math.clamp(Math.max(needed, 2L * length), MIN_CAPACITY, SizeClasses.MAX_BLOCK_BYTES);
    long grown = allocator.allocate(wanted);
    if (capacity > 0) {
      Memory.copy(address, grown, length);
      allocator.free(address, capacity);
    }
    address = grown;
    capacity = SizeClasses.capacityFor(wanted);
  }
}
