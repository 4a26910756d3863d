package io.santoku.cluster.forward;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/// How a [Passage] ended.
///
/// @param begun how many of its requests may have run; the rest certainly have not, and never will
/// @param reason for a client to read
record Ending(Kind kind, long begun, String reason) {
  enum Kind {
    /// It never reached the shard's leader.
    MISSED,

    /// It did, and another session may carry on.
    INTERRUPTED,

    /// Another would fare no better.
    REFUSED
  }

  static Ending missed(int shard) {
    return new Ending(Kind.MISSED, 0, Leaders.noneFor(shard));
  }

  static Ending read(byte[] bytes) {
    ByteBuffer fields = ByteBuffer.wrap(bytes);
    return new Ending(
        Kind.values()[fields.get()], fields.getLong(), UTF_8.decode(fields).toString());
  }

  byte[] toBytes() {
    byte[] text = reason.getBytes(UTF_8);
    return ByteBuffer.allocate(1 + Long.BYTES + text.length)
        .put((byte) kind.ordinal())
        .putLong(begun)
        .put(text)
        .array();
  }
}
