package io.santoku.engine.durability;

import io.santoku.engine.disk.FrameKind;
import io.santoku.engine.disk.FrameWriter;
import io.santoku.engine.disk.Frames;
import java.io.IOException;

/// Records on their way to a file: several small ones, or one of any size.
final class Block {
  final long address;
  final int capacity;

  /// The position of its first byte.
  long position;

  int length;

  private int written;

  /// `address` is preceded by room for a frame's header.
  Block(long address, int capacity) {
    this.address = address;
    this.capacity = capacity;
  }

  long endPosition() {
    return position + length;
  }

  void reset(long newPosition) {
    position = newPosition;
    length = 0;
    written = 0;
  }

  /// Writes it as one frame, or as pieces. After a failure, it carries on from the piece that
  /// failed. Each frame vouches for what precedes it, up to `vouchable`.
  void writeTo(FrameWriter file, long vouchable) throws IOException {
    while (written < length) {
      int count = Math.min(length - written, Frames.MAX_PAYLOAD_BYTES);
      long start = position + written;
      // A piece's header overwrites the end of the piece before it, which is written already.
      file.write(kindOfNext(count), address + written, count, start, Math.min(start, vouchable));
      written += count;
    }
  }

  private FrameKind kindOfNext(int count) {
    boolean isLast = written + count == length;
    if (written == 0) {
      return isLast ? FrameKind.RECORDS : FrameKind.FIRST_PIECE;
    }
    return isLast ? FrameKind.LAST_PIECE : FrameKind.MIDDLE_PIECE;
  }
}
