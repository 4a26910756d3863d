package io.santoku.engine.shard;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// Redis Cluster's hash slots: the CRC-16/XMODEM of a key, or of what it has between its first `{`
/// and the next `}` if that is not empty.
public final class Slots {
  public static final int COUNT = 16_384;

  /// Stands for the slot of no keys at all.
  public static final int NONE = -1;

  /// Stands for the slot of keys that have more than one.
  public static final int SEVERAL = -2;

  private static final int POLYNOMIAL = 0x1021;
  private static final char[] REMAINDERS = remainders();

  private Slots() {}

  public static int of(long key, int length) {
    int crc = 0;
    for (int i = 0; i < length; i++) {
      int next = Memory.getByte(key + i) & 0xFF;
      if (next == '{') {
        return of(new Slice().wrap(key, length).toByteArray());
      }
      crc = extend(crc, next);
    }
    return crc % COUNT;
  }

  public static int of(byte[] key) {
    int open = find(key, '{', 0);
    int close = find(key, '}', open + 1);
    boolean isTagged = close < key.length && close > open + 1;
    int crc = 0;
    for (int i = isTagged ? open + 1 : 0; i < (isTagged ? close : key.length); i++) {
      crc = extend(crc, key[i] & 0xFF);
    }
    return crc % COUNT;
  }

  /// That of two groups of keys together. Either may be [#NONE] or [#SEVERAL].
  public static int common(int one, int other) {
    if (one == NONE || one == other) {
      return other;
    }
    return other == NONE ? one : SEVERAL;
  }

  private static int find(byte[] key, char wanted, int from) {
    int at = from;
    while (at < key.length && key[at] != wanted) {
      at++;
    }
    return at;
  }

  private static int extend(int crc, int next) {
    return (char) (crc << 8) ^ REMAINDERS[(crc >>> 8) ^ next];
  }

  private static char[] remainders() {
    var table = new char[256];
    for (int first = 0; first < table.length; first++) {
      int crc = first << 8;
      for (int bit = 0; bit < 8; bit++) {
        crc = (crc & 0x8000) == 0 ? crc << 1 : (crc << 1) ^ POLYNOMIAL;
      }
      table[first] = (char) crc;
    }
    return table;
  }
}
