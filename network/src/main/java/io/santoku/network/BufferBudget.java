package io.santoku.network;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.function.LongSupplier;

/// Bounds all clients' buffers together, since a few bytes of request can ask for gigabytes of
/// reply. Once it is spent, no buffer grows past [#FREE_BYTES], so ordinary requests go on.
///
/// It is half of the memory that the data leaves: the heap needs some of the rest, and so does a
/// buffer that is moving to a larger block. Any thread may ask.
public final class BufferBudget {
  static final int FREE_BYTES = 1 << 20;

  /// Data that nearly fills the machine still has to be read.
  private static final int LEAST_SHARE_DIVISOR = 16;

  private final Allocator buffers;
  private final Allocator data;
  private final LongSupplier processLimit;

  /// Zero until it is needed, as finding out would slow the start.
  private volatile long processBytes;

  BufferBudget(Allocator buffers, Allocator data, LongSupplier processLimit) {
    this.processLimit = processLimit;
    this.buffers = buffers;
    this.data = data;
    buffers.guardLargeBlocks(this::checkBlock);
  }

  /// Whether this many bytes could be buffered if nothing else were.
  public boolean couldHold(long bytes) {
    return bytes <= FREE_BYTES || bytes <= maxBytes();
  }

  boolean isSpent() {
    return !couldHold(buffers.activeBytes());
  }

  private long maxBytes() {
    if (processBytes == 0) {
      processBytes = processLimit.getAsLong();
    }
    return Math.max((processBytes - data.activeBytes()) / 2, processBytes / LEAST_SHARE_DIVISOR);
  }

  private void checkBlock(int size) {
    if (size > FREE_BYTES && (isSpent() || !couldHold(size))) {
      throw new MemoryExhaustedException(
          "clients' buffers may take half of the memory that the data leaves");
    }
  }
}
