package io.santoku.redis.rdb;

import io.santoku.engine.memory.Memory;

/// RDB's checksum: the reflected CRC-64 with Jones's polynomial, from zero and not inverted.
public final class Crc64 {
  private static final long REFLECTED_POLYNOMIAL = 0x95AC_9329_AC4B_C9B5L;

  /// At `256 * n + b`, the checksum of the byte `b` and `n` zeros, for taking a word at a time.
  private static final long[] TABLE = table();

  private Crc64() {}

  /// Extends the checksum of the bytes before these, which is zero if there are none.
  public static long update(long checksum, long address, long length) {
    long crc = checksum;
    long end = address + length;
    long at = address;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = crc ^ Memory.getLong(at);
      crc = 0;
      for (int i = 0; i < Long.BYTES; i++) {
        crc ^= TABLE[256 * (Long.BYTES - 1 - i) + ((int) (word >>> (8 * i)) & 0xFF)];
      }
    }
    for (; at < end; at++) {
      crc = TABLE[((int) crc ^ Memory.getByte(at)) & 0xFF] ^ (crc >>> 8);
    }
    return crc;
  }

  private static long[] table() {
    var table = new long[256 * Long.BYTES];
    for (int i = 0; i < table.length; i++) {
      long crc = i < 256 ? i : table[i - 256];
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        crc = (crc >>> 1) ^ (-(crc & 1) & REFLECTED_POLYNOMIAL);
      }
      table[i] = crc;
    }
    return table;
  }
}
