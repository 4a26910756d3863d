package io.santoku.engine.durability;

import io.santoku.engine.disk.FrameKind;
import io.santoku.engine.disk.FrameWriter;
import io.santoku.engine.disk.Frames;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/// Records on their way to a file: several small ones, or one of any size.
///
/// While it is open, any thread may [claim][#claim] room, fill that and [say so][#filled]. None of
/// them waits for another. The first claim that does not fit closes the block.
final class Block {
  static final int FULL = -1;

  private static final int OPEN = -1;
  private static final AtomicLongFieldUpdater<Block> CLAIMED =
      AtomicLongFieldUpdater.newUpdater(Block.class, "claimedBytes");
  private static final AtomicLongFieldUpdater<Block> FILLED =
      AtomicLongFieldUpdater.newUpdater(Block.class, "filledBytes");

  final long address;
  final int capacity;

  /// The position of its first byte.
  long position;

  /// Whether a claimant has failed halfway, as one whose stack overflows can.
  boolean hasGap;

  /// Beyond the capacity whenever it is not open, as a thread may claim after it has been recycled.
  private volatile long claimedBytes;

  private volatile long filledBytes;
  private volatile int length = OPEN;
  private int written;

  /// `address` is preceded by room for a frame's header.
  Block(long address, int capacity) {
    this.address = address;
    this.capacity = capacity;
  }

  void reopen(long newPosition) {
    position = newPosition;
    written = 0;
    hasGap = false;
    length = OPEN;
    filledBytes = 0;
    claimedBytes = 0;
  }

  /// Returns the offset of the room, or [#FULL]. The block stays as it is until that is filled.
  int claim(int bytes) {
    long offset = CLAIMED.getAndAdd(this, bytes);
    if (offset + bytes <= capacity) {
      return (int) offset;
    } else if (offset <= capacity) {
      length = (int) offset;
    }
    return FULL;
  }

  void filled(int bytes) {
    FILLED.getAndAdd(this, bytes);
  }

  boolean isOpen() {
    return claimedBytes <= capacity;
  }

  void close() {
    claim(capacity + 1);
  }

  /// After all that has been claimed.
  long endPosition() {
    while (true) {
      long claimed = claimedBytes;
      if (claimed <= capacity || length != OPEN) {
        return position + (claimed <= capacity ? claimed : length);
      }
      letClaimantRun();
    }
  }

  /// For a block that is closed.
  void awaitFilling() {
    while (filledBytes != length) {
      letClaimantRun();
    }
  }

  /// Writes it as one frame, or as pieces. After a failure, it carries on from the piece that
  /// failed. Each frame vouches for what precedes it, up to `vouchable`.
  void writeTo(FrameWriter file, long vouchable) throws IOException {
    if (hasGap) {
      throw new IllegalStateException("a record was left unfinished");
    }
    while (written < length) {
      int count = Math.min(length - written, Frames.MAX_PAYLOAD_BYTES);
      long start = position + written;
      // A piece's header overwrites the end of the piece before it, which is written already.
      file.write(kindOfNext(count), address + written, count, start, Math.min(start, vouchable));
      written += count;
    }
  }

  /// It has only a copy to make, but may be waiting for this very core.
  @SuppressWarnings("ThreadPriorityCheck")
  private static void letClaimantRun() {
    Thread.yield();
  }

  private FrameKind kindOfNext(int count) {
    boolean isLast = written + count == length;
    if (written == 0) {
      return isLast ? FrameKind.RECORDS : FrameKind.FIRST_PIECE;
    }
    return isLast ? FrameKind.LAST_PIECE : FrameKind.MIDDLE_PIECE;
  }
}
