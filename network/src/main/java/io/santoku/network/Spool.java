package io.santoku.network;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;

/// Replies kept in one run of memory, to be read back. Writing throws [MemoryExhaustedException] if
/// no block can hold them.
public final class Spool extends ReplyBuffer implements AutoCloseable {
  private static final int NOT_MUTED = -1;
  private static final int KEPT_BYTES = 64 << 10;

  private final GrowableBuffer buffer;
  private int lengthBeforeMuting = NOT_MUTED;

  public Spool(Allocator allocator) {
    this.buffer = new GrowableBuffer(allocator);
  }

  /// It is good until the next write.
  public long address() {
    return buffer.address();
  }

  public int length() {
    return (int) (position - buffer.address());
  }

  public void truncate(int length) {
    goTo(length);
  }

  public void clear() {
    buffer.clear(KEPT_BYTES);
    lengthBeforeMuting = Math.min(lengthBeforeMuting, 0);
    goTo(0);
  }

  @Override
  public boolean setMuted(boolean wanted) {
    boolean was = lengthBeforeMuting != NOT_MUTED;
    if (wanted && !was) {
      lengthBeforeMuting = length();
    } else if (was && !wanted) {
      goTo(lengthBeforeMuting);
      lengthBeforeMuting = NOT_MUTED;
    }
    return was;
  }

  @Override
  public void close() {
    buffer.close();
    goTo(0);
  }

  @Override
  void makeRoom(int wanted) {
    buffer.truncate(length());
    buffer.reserve(wanted);
    goTo(buffer.length());
  }

  private void goTo(int offset) {
    position = buffer.address() + offset;
    end = buffer.address() + buffer.capacity();
  }
}
