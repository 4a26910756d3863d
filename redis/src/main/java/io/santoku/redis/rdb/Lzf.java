package io.santoku.redis.rdb;

import static io.santoku.redis.rdb.ByteReader.require;

import io.santoku.engine.memory.Memory;

/// LZF compression of off-heap bytes. The libraries for it work on the heap.
///
///     literals:    | 0: u3 | count - 1: u5 | bytes |
///     short match: | length - 2: u3 | distance - 1: u13 |
///     long match:  | 7: u3 | high bits of distance - 1: u5 | length - 9: u8 | low bits: u8 |
final class Lzf {
  private static final int MAX_LITERALS = 32;
  private static final int MAX_DISTANCE = 1 << 13;
  private static final int LENGTH_BIAS = 2;
  private static final int LONG_MATCH = 7;
  private static final int MAX_MATCH = LENGTH_BIAS + LONG_MATCH + 255;
  private static final int MAX_MATCH_CODE_BYTES = 3;
  private static final int HASH_BITS = 12;

  /// No compressed byte stands for more bytes than this.
  static final int MAX_RATIO = MAX_MATCH / MAX_MATCH_CODE_BYTES;

  /// Where each hash of four bytes was last seen, counting on through all inputs, so that the table
  /// need not be cleared and yet no output depends on an earlier input.
  private final long[] lastSeen = new long[1 << HASH_BITS];

  private long nextOrigin = 1;

  /// Fills exactly `length` bytes from all of the input, or finds that malformed.
  static void expand(ByteReader input, long to, int length) {
    long at = to;
    long end = to + length;
    while (input.remaining() > 0) {
      int code = input.unsignedByte();
      if (code < MAX_LITERALS) {
        int count = code + 1;
        require(count <= end - at, "a compressed string is too long");
        Memory.copy(input.skip(count), at, count);
        at += count;
        continue;
      }
      int count =
          LENGTH_BIAS + (code >>> 5) + (code >>> 5 == LONG_MATCH ? input.unsignedByte() : 0);
      int distance = ((code & 0x1F) << 8 | input.unsignedByte()) + 1;
      require(count <= end - at, "a compressed string is too long");
      require(distance <= at - to, "a compressed string refers to bytes before its start");
      // A match that overlaps itself repeats, so each copy can be twice as long as the last.
      long from = at - distance;
      for (long matchEnd = at + count; at < matchEnd; ) {
        long step = Math.min(at - from, matchEnd - at);
        Memory.copy(from, at, step);
        at += step;
      }
    }
    require(at == end, "a compressed string is too short");
  }

  /// Returns how many bytes it wrote, or zero if they might not fit in `room`.
  int compress(long from, int length, long to, int room) {
    long origin = nextOrigin;
    nextOrigin += length;
    long out = to;
    int encoded = 0;
    for (int at = 0; at + Integer.BYTES <= length; ) {
      int word = Memory.getInt(from + at);
      int hash = (word * 0x9E37_79B1) >>> (Integer.SIZE - HASH_BITS);
      long earlier = lastSeen[hash] - origin;
      lastSeen[hash] = origin + at;
      if (earlier < 0 || at - earlier > MAX_DISTANCE || Memory.getInt(from + earlier) != word) {
        at++;
        continue;
      }
      if (bytesForLiterals(at - encoded) + MAX_MATCH_CODE_BYTES > to + room - out) {
        return 0;
      }
      int count = commonLength(from + earlier, from + at, Math.min(MAX_MATCH, length - at));
      out = putMatch(putLiterals(out, from + encoded, at - encoded), (int) (at - earlier), count);
      at += count;
      encoded = at;
    }
    if (bytesForLiterals(length - encoded) > to + room - out) {
      return 0;
    }
    return (int) (putLiterals(out, from + encoded, length - encoded) - to);
  }

  private static int commonLength(long first, long second, int limit) {
    int count = Integer.BYTES;
    while (count < limit && Memory.getByte(first + count) == Memory.getByte(second + count)) {
      count++;
    }
    return count;
  }

  private static long bytesForLiterals(long count) {
    return count + Math.ceilDiv(count, MAX_LITERALS);
  }

  private static long putLiterals(long to, long from, int count) {
    long out = to;
    for (int done = 0; done < count; done += MAX_LITERALS) {
      int run = Math.min(MAX_LITERALS, count - done);
      Memory.putByte(out, run - 1);
      Memory.copy(from + done, out + 1, run);
      out += 1 + run;
    }
    return out;
  }

  private static long putMatch(long to, int distance, int length) {
    long out = to;
    int lengthCode = length - LENGTH_BIAS;
    Memory.putByte(out++, Math.min(lengthCode, LONG_MATCH) << 5 | (distance - 1) >>> 8);
    if (lengthCode >= LONG_MATCH) {
      Memory.putByte(out++, lengthCode - LONG_MATCH);
    }
    Memory.putByte(out++, distance - 1);
    return out;
  }
}
