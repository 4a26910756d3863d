package io.santoku.cluster.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// The copy of one write to a segment, which is an entry of the [SharedLog]. Little-endian.
///
///     | number: i64 | salt: i32 | offset: i32 | nameBytes: i32 | directory's name | bytes |
record Redo(Target target, int offset, ByteBuffer bytes) {
  private static final int FIXED_BYTES = Long.BYTES + 3 * Integer.BYTES;

  /// A segment. Its salt tells it from its namesake in a log that was wiped and begun again.
  record Target(String directory, long number, int salt) {}

  /// Returns a buffer that stands where the written bytes go.
  static ByteBuffer begin(String directory, SegmentHeader segment, int offset, int bytes) {
    byte[] name = directory.getBytes(UTF_8);
    return ByteBuffer.allocate(Math.addExact(FIXED_BYTES + name.length, bytes))
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(segment.number())
        .putInt(segment.salt())
        .putInt(offset)
        .putInt(name.length)
        .put(name);
  }

  static Redo read(ByteBuffer copy) {
    ByteBuffer bytes = copy.slice().order(ByteOrder.LITTLE_ENDIAN);
    long number = bytes.getLong();
    int salt = bytes.getInt();
    int offset = bytes.getInt();
    var name = new byte[bytes.getInt()];
    bytes.get(name);
    return new Redo(new Target(new String(name, UTF_8), number, salt), offset, bytes.slice());
  }
}
