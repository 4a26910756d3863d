package io.santoku.engine;

import io.santoku.engine.item.PackedItems;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;

/// A packed collection's bytes, while no key holds them.
final class BufferHome implements PackedItems.Home, AutoCloseable {
  private final GrowableBuffer buffer;

  BufferHome(Allocator allocator) {
    this.buffer = new GrowableBuffer(allocator);
  }

  @Override
  public long address() {
    return buffer.address();
  }

  @Override
  public int length() {
    return buffer.length();
  }

  @Override
  public void splice(int offset, int removedBytes, int addedBytes, int header) {
    int after = Math.max(length() - offset - removedBytes, 0);
    buffer.reserve((long) PackedItems.HEADER_BYTES + addedBytes);
    Memory.move(address() + offset + removedBytes, address() + offset + addedBytes, after);
    buffer.truncate(offset + addedBytes + after);
    Memory.putShort(address(), header);
  }

  @Override
  public void close() {
    buffer.close();
  }
}
