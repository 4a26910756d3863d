package io.santoku.network;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;

/// The bytes that a connection has received but not run: the start of a request, or requests that
/// must wait. It grows with what arrives, not with what is announced, and is usually empty.
final class Backlog implements AutoCloseable {
  private final GrowableBuffer buffer;
  private int start;

  Backlog(Allocator allocator) {
    this.buffer = new GrowableBuffer(allocator);
  }

  long address() {
    return buffer.address() + start;
  }

  int length() {
    return buffer.length() - start;
  }

  boolean isEmpty() {
    return buffer.length() == 0;
  }

  void append(long from, int length) {
    if (start >= length()) {
      buffer.removeFirst(start);
      start = 0;
    }
    buffer.append(from, length);
  }

  void consume(int bytes) {
    start += bytes;
    if (start == buffer.length()) {
      close();
    }
  }

  @Override
  public void close() {
    buffer.close();
    start = 0;
  }
}
