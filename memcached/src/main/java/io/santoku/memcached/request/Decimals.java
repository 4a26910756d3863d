package io.santoku.memcached.request;

import io.santoku.engine.memory.Memory;

/// Reads unsigned 64-bit integers from off-heap memory.
public final class Decimals {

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

  private static boolean overflows(long tens, int digit) {
    return tens != MAX_TENTH || digit > Long.remainderUnsigned(-1, 10);
  }
}
