package io.santoku.engine.durability;

import io.santoku.engine.disk.FrameKind;
import io.santoku.engine.disk.FrameReader;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import java.io.IOException;

/// Takes frames in order and gives back the records in them, putting pieces together.
final class RecordReader implements AutoCloseable {
  /// Is shown each record. The effects are good only during the call.
  interface Visitor {
    /// Returns whether to go on.
    boolean visit(long timeMillis, long effects, int length) throws IOException;
  }

  private final GrowableBuffer pieces;
  private final VarintReader records = new VarintReader();
  private final VarintReader fields = new VarintReader();

  RecordReader(Allocator allocator) {
    this.pieces = new GrowableBuffer(allocator);
  }

  boolean isInsideRecord() {
    return pieces.length() > 0;
  }

  /// Whether this kind of frame may come next.
  boolean expects(FrameKind kind) {
    return switch (kind) {
      case RECORDS, FIRST_PIECE -> !isInsideRecord();
      case MIDDLE_PIECE, LAST_PIECE -> isInsideRecord();
      case KEY_COUNTS, END -> false;
    };
  }

  /// Reads a frame that it [expects][#expects]. Returns false if the visitor has had enough.
  boolean read(FrameReader frame, Visitor visitor) throws IOException {
    try {
      if (frame.kind() == FrameKind.RECORDS) {
        return visitAll(frame.payload(), frame.length(), visitor);
      }
      pieces.append(frame.payload(), frame.length());
      if (frame.kind() != FrameKind.LAST_PIECE) {
        return true;
      }
      try (pieces) {
        return visitAll(pieces.address(), pieces.length(), visitor);
      }
    } catch (MalformedDataException malformed) {
      throw frame.damage(String.valueOf(malformed.getMessage()));
    }
  }

  /// Forgets the pieces of an unfinished record.
  @Override
  public void close() {
    pieces.close();
  }

  private boolean visitAll(long address, int length, Visitor visitor) throws IOException {
    records.wrap(address, length);
    while (records.remaining() > 0) {
      int recordLength = records.nextInt();
      fields.wrap(records.skip(recordLength), recordLength);
      long timeMillis = fields.next();
      fields.skip(fields.nextInt()); // The user.
      int effectsLength = fields.remaining();
      if (!visitor.visit(timeMillis, fields.skip(effectsLength), effectsLength)) {
        return false;
      }
    }
    return true;
  }
}
