package io.santoku.network.text;

import io.santoku.engine.memory.Memory;

/// Writes numbers in decimal, off-heap.
public final class Digits {
  public static final int MAX_BYTES = 20;

  private static final int MAX_SIGNED_DIGITS = 19;

  private Digits() {}

  /// Writes up to [#MAX_BYTES], and returns the address after them.
  public static long writeUnsigned(long address, long value) {
    if (value < 0 || value > 999) {
      return writeLarge(address, value);
    }
    int small = (int) value;
    long at = address;
    if (small >= 100) {
      Memory.putByte(at++, '0' + small / 100);
    }
    if (small >= 10) {
      Memory.putByte(at++, '0' + small / 10 % 10);
    }
    Memory.putByte(at, '0' + small % 10);
    return at + 1;
  }

  /// As [#writeUnsigned].
  public static long writeSigned(long address, long value) {
    if (value >= 0) {
      return writeUnsigned(address, value);
    }
    Memory.putByte(address, '-');
    return writeUnsigned(address + 1, -value);
  }

  /// For a value that is not negative.
  public static int count(long value) {
    int count = 1;
    for (long bound = 10; count < MAX_SIGNED_DIGITS && value >= bound; bound *= 10) {
      count++;
    }
    return count;
  }

  private static long writeLarge(long address, long value) {
    if (value < 0) {
      long last = writeLarge(address, Long.divideUnsigned(value, 10));
      return writeUnsigned(last, Long.remainderUnsigned(value, 10));
    }
    long end = address + count(value);
    // Not a counted loop, which the JIT would set up for far more rounds than there are.
    long digit = end;
    long rest = value;
    do {
      Memory.putByte(--digit, '0' + (int) (rest % 10));
      rest /= 10;
    } while (rest != 0);
    return end;
  }
}
