package io.santoku.cluster.replica;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// The data of one Raft entry: a piece of the stream of records that a leader makes in one *epoch*.
///
///     | version: u8 | epoch: i64 | sequence: i64 | payload |
///     stream: | length: i32 | effects | length: i32 | effects | ...
///
/// An epoch begins with a *marker*, an entry whose epoch is zero, and is named by that entry's index.
/// It is not Raft's term, since a leader may stop and start again within one. All is little-endian.
record Batch(long epoch, long sequence, ByteBuffer payload) {
  static final int HEADER_BYTES = 1 + 2 * Long.BYTES;

  private static final byte VERSION = 1;
  private static final long MARKER = 0;

  static ByteBuffer marker() {
    return seal(new byte[HEADER_BYTES], HEADER_BYTES, MARKER, 0);
  }

  /// Fills in the header, for which the bytes have room.
  static ByteBuffer seal(byte[] bytes, int length, long epoch, long sequence) {
    ByteBuffer.wrap(bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(VERSION)
        .putLong(epoch)
        .putLong(sequence);
    return ByteBuffer.wrap(bytes, 0, length);
  }

  static Batch read(ByteBuffer entry) {
    ByteBuffer bytes = entry.slice().order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.get() != VERSION) {
      throw new IllegalStateException(
          "the leader's log is in a later format. Use a newer Santoku.");
    }
    return new Batch(bytes.getLong(), bytes.getLong(), bytes);
  }

  boolean isMarker() {
    return epoch == MARKER;
  }
}
