package io.santoku.redis.string;

import com.dynatrace.hash4j.hashing.ByteAccess;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.HexFormat;

/// The digests of strings: XXH3, as 16 hexadecimal digits. The library is loaded on first use.
final class Digests {
  private static final int DIGITS = 16;
  private static final Hasher64 XXH3 = Hashing.xxh3_64();

  private static final ByteAccess<Slice> OFF_HEAP =
      new ByteAccess<>() {
        @Override
        public byte getByte(Slice bytes, long index) {
          return Memory.getByte(bytes.address() + index);
        }

        @Override
        public int getInt(Slice bytes, long index) {
          return Memory.getInt(bytes.address() + index);
        }

        @Override
        public long getLong(Slice bytes, long index) {
          return Memory.getLong(bytes.address() + index);
        }
      };

  private Digests() {}

  static String of(Slice value) {
    return HexFormat.of().toHexDigits(XXH3.hashBytesToLong(value, 0, value.length(), OFF_HEAP));
  }

  /// Whether an argument is the value's digest. As in Redis, only its length is checked.
  static boolean matches(Slice value, Request arguments, int index) {
    if (arguments.length(index) != DIGITS) {
      throw new ErrorReply("ERR must be exactly 16 hexadecimal characters");
    }
    return arguments.is(index, of(value));
  }
}
