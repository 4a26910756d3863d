package io.santoku.wire.inbound;

import static io.santoku.wire.Payload.hex;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.redis.rdb.Crc64;
import io.santoku.wire.Payload;

/// Builds an RDB file, as text with one byte a character.
public final class HandmadeRdb {
  private final StringBuilder bytes;

  public HandmadeRdb(String header) {
    bytes = new StringBuilder(header);
  }

  public HandmadeRdb() {
    this("REDIS0012");
  }

  HandmadeRdb raw(String more) {
    bytes.append(more);
    return this;
  }

  public HandmadeRdb code(String digits) {
    return raw(hex(digits));
  }

  public HandmadeRdb text(String text) {
    return code("80%08x".formatted(text.length())).raw(text);
  }

  public HandmadeRdb string(String key, String value) {
    return code("00").text(key).text(value);
  }

  public HandmadeRdb deadline(long millis) {
    return code("fc%016x".formatted(Long.reverseBytes(millis)));
  }

  /// The body of a payload is a type and a value, between which a file has the key.
  public HandmadeRdb value(String key, Payload payload) {
    return raw(payload.body().substring(0, 1)).text(key).raw(payload.body().substring(1));
  }

  public String finish() {
    byte[] all = code("ff").bytes.toString().getBytes(ISO_8859_1);
    try (var allocator = new Allocator();
        var copy = new GrowableBuffer(allocator)) {
      copy.append(all);
      long checksum = Crc64.update(0, copy.address(), copy.length());
      return code("%016x".formatted(Long.reverseBytes(checksum))).bytes.toString();
    }
  }
}
