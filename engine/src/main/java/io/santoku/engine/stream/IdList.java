package io.santoku.engine.stream;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;

/// IDs gathered off-heap.
public final class IdList implements AutoCloseable {
  private static final int KEPT_BYTES = 16 << 10;

  private final GrowableBuffer buffer;
  private final StreamId id = new StreamId();

  public IdList(Allocator allocator) {
    this.buffer = new GrowableBuffer(allocator);
  }

  public int size() {
    return buffer.length() / StreamId.BYTES;
  }

  public void add(StreamId added) {
    added.writeTo(buffer.extend(StreamId.BYTES));
  }

  /// The result is good until the next call.
  public StreamId get(int index) {
    return id.readFrom(buffer.address() + (long) index * StreamId.BYTES);
  }

  /// Forgets the IDs, and any room that unusually many needed.
  public IdList clear() {
    buffer.clear(KEPT_BYTES);
    return this;
  }

  @Override
  public void close() {
    buffer.close();
  }
}
