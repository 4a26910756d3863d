package io.santoku.redis.hyperloglog;

import io.santoku.engine.memory.Memory;

/// What an element means to a HyperLogLog: part of its hash picks a register, and the rest gives a
/// rank, which is `n` once in `2^n` elements. A register keeps the highest rank that it has met.
final class Elements {
  static final int INDEX_BITS = 14;
  static final int REGISTERS = 1 << INDEX_BITS;
  static final int MAX_RANK = Long.SIZE - INDEX_BITS + 1;

  private static final long SEED = 0xadc83b19L;
  private static final long MULTIPLIER = 0xc6a4a7935bd1e995L;
  private static final int SHIFT = 47;

  private Elements() {}

  /// MurmurHash64A, with Redis's seed.
  static long hash(long address, int length) {
    long hash = SEED ^ (length * MULTIPLIER);
    int whole = length & -Long.BYTES;
    for (int i = 0; i < whole; i += Long.BYTES) {
      hash = (hash ^ fold(Memory.getLong(address + i) * MULTIPLIER) * MULTIPLIER) * MULTIPLIER;
    }
    if (whole < length) {
      hash = (hash ^ tail(address, length, length - whole)) * MULTIPLIER;
    }
    return fold(fold(hash) * MULTIPLIER);
  }

  static int register(long hash) {
    return (int) hash & (REGISTERS - 1);
  }

  static int rank(long hash) {
    return Math.min(Long.numberOfTrailingZeros(hash >>> INDEX_BITS) + 1, MAX_RANK);
  }

  private static long fold(long bits) {
    return bits ^ (bits >>> SHIFT);
  }

  /// The last one to seven bytes, as a little-endian number.
  private static long tail(long address, int length, int count) {
    if (length > Long.BYTES) {
      return Memory.getLong(address + length - Long.BYTES) >>> (Long.SIZE - count * Byte.SIZE);
    }
    long tail = 0;
    for (int i = 0; i < count; i++) {
      tail |= (Memory.getByte(address + i) & 0xFFL) << (i * Byte.SIZE);
    }
    return tail;
  }
}
