package io.santoku.memcached.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.memory.Memory;
import io.santoku.network.ReplyBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Up to 16 constant bytes of a reply, held so that writing them takes a store or two.
record Phrase(long head, long tail, int length) {
  static final Phrase CRLF = of("\r\n");

  /// What writing one may overwrite.
  static final int ROOM = 2 * Long.BYTES;

  static Phrase of(String text) {
    ByteBuffer bytes = ByteBuffer.allocate(ROOM).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(text.getBytes(US_ASCII));
    return new Phrase(bytes.getLong(0), bytes.getLong(Long.BYTES), text.length());
  }

  /// Returns the address after it.
  long writeAt(long address) {
    Memory.putLong(address, head);
    if (length > Long.BYTES) {
      Memory.putLong(address + Long.BYTES, tail);
    }
    return address + length;
  }

  void writeTo(ReplyBuffer out) {
    out.advanceTo(writeAt(out.reserve(ROOM)));
  }
}
