package io.santoku.memcached.request;

import io.santoku.engine.memory.Memory;

/// Unsigned 64-bit integers as text in off-heap memory.
public final class Decimals {
  public static final int MAX_BYTES = 20;

  private static final long MAX_TENTH = Long.divideUnsigned(-1, 10);

  private Decimals() {}

  /// Reads digits that may follow a plus sign, or throws a [Rejection] with this failure.
  public static long parse(long address, int length, Failure failure) {
    long end = address + length;
    long at = length > 1 && Memory.getByte(address) == '+' ? address + 1 : address;
    if (at == end) {
      throw new Rejection(failure);
    }
    long value = 0;
    do {
      int digit = Memory.getByte(at) - '0';
      if (digit < 0
          || digit > 9
          || (Long.compareUnsigned(value, MAX_TENTH) >= 0 && overflows(value, digit))) {
        throw new Rejection(failure);
      }
      value = value * 10 + digit;
    } while (++at < end);
    return value;
  }

  /// Writes up to [#MAX_BYTES], and returns the address after them.
  public static long write(long address, long value) {
    if (value < 0) {
      long last = write(address, Long.divideUnsigned(value, 10));
      Memory.putByte(last, '0' + (int) Long.remainderUnsigned(value, 10));
      return last + 1;
    }
    long end = address + 1;
    for (long rest = value; rest >= 10; rest /= 10) {
      end++;
    }
    long digit = end;
    long rest = value;
    do {
      Memory.putByte(--digit, '0' + (int) (rest % 10));
      rest /= 10;
    } while (rest != 0);
    return end;
  }

  private static boolean overflows(long tens, int digit) {
    return tens != MAX_TENTH || digit > Long.remainderUnsigned(-1, 10);
  }
}
