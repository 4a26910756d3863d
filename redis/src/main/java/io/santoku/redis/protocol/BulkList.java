package io.santoku.redis.protocol;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;

/// The elements of an array reply, gathered off-heap while their number is not yet known.
public final class BulkList implements AutoCloseable {
  private final GrowableBuffer buffer;
  private long size;

  public BulkList(Allocator allocator) {
    this.buffer = new GrowableBuffer(allocator);
  }

  public void add(Slice bytes) {
    long at = buffer.extend(Reply.MAX_FRAMING_BYTES + bytes.length());
    buffer.truncate((int) (Reply.putBulk(at, bytes.address(), bytes.length()) - buffer.address()));
    size++;
  }

  long size() {
    return size;
  }

  long address() {
    return buffer.address();
  }

  int length() {
    return buffer.length();
  }

  @Override
  public void close() {
    buffer.close();
  }
}
