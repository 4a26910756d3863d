package io.santoku.engine.disk;

import org.jspecify.annotations.Nullable;

/// What a frame holds. The codes are part of the file format.
public enum FrameKind {
  /// Whole records.
  RECORDS(1),
  /// A record too large for one frame is a first piece, any number of middle ones, and a last.
  FIRST_PIECE(2),
  MIDDLE_PIECE(3),
  LAST_PIECE(4),
  /// The start of a snapshot: how many keys each database has.
  KEY_COUNTS(5),
  /// The end of a snapshot.
  END(6);

  private static final FrameKind[] ALL = values();

  final int code;

  FrameKind(int code) {
    this.code = code;
  }

  static @Nullable FrameKind of(int code) {
    for (FrameKind kind : ALL) {
      if (kind.code == code) {
        return kind;
      }
    }
    return null;
  }
}
