package io.santoku.engine.effect;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;

/// Numbers in seven bits a byte, lowest first, with the top bit set on every byte but the last.
public final class Varints {
  public static final int MAX_BYTES = 10;

  static final int PADDED_BYTES = 5;

  private Varints() {}

  public static int size(long number) {
    return Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(number | 1), 7);
  }

  /// Writes an `int` in [#PADDED_BYTES], so that another can take its place.
  static void putPadded(long address, int number) {
    for (int i = 0; i < PADDED_BYTES; i++) {
      Memory.putByte(
          address + i, ((number >>> (7 * i)) & 0x7F) | (i < PADDED_BYTES - 1 ? 0x80 : 0));
    }
  }

  public static void append(GrowableBuffer buffer, long number) {
    put(buffer.extend(size(number)), number);
  }

  /// Returns the address after it.
  public static long put(long address, long number) {
    long at = address;
    long rest = number;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      Memory.putByte(at++, (int) rest | 0x80);
    }
    Memory.putByte(at, (int) rest);
    return at + 1;
  }
}
