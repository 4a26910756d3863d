package io.santoku.redis.protocol;

import io.santoku.engine.memory.Memory;

/// 64-bit integers as text in off-heap memory, in the one spelling that Redis accepts: no plus
/// sign, no leading zero, no space and no `-0`.
public final class Decimals {
  public static final int MAX_BYTES = 20;

  private static final int MAX_PLAIN_DIGITS = 18;
  private static final String MOST_NEGATIVE = Long.toString(Long.MIN_VALUE);
  private static final String MOST_POSITIVE = Long.toString(Long.MAX_VALUE);

  private Decimals() {}

  public static boolean isInteger(long address, int length) {
    return parsePlain(address, length) >= 0 || isAnyInteger(address, length);
  }

  private static boolean isAnyInteger(long address, int length) {
    if (length == 0 || length > MAX_BYTES) {
      return false;
    }
    int first = Memory.getByte(address) == '-' ? 1 : 0;
    if (length == first || (Memory.getByte(address + first) == '0' && length > 1)) {
      return false;
    }
    String limit = first == 0 ? MOST_POSITIVE : MOST_NEGATIVE;
    int order = length - limit.length();
    for (int i = first; i < length; i++) {
      byte digit = Memory.getByte(address + i);
      if (digit < '0' || digit > '9') {
        return false;
      }
      if (order == 0) {
        order = digit - limit.charAt(i);
      }
    }
    return order <= 0;
  }

  /// Throws an [ErrorReply] unless the text [is an integer][#isInteger].
  public static long parse(long address, int length) {
    long plain = parsePlain(address, length);
    return plain >= 0 ? plain : parseAny(address, length);
  }

  /// A count too short to overflow, in one pass. Negative for anything else.
  private static long parsePlain(long address, int length) {
    if (length == 0 || length > MAX_PLAIN_DIGITS) {
      return -1;
    }
    long value = 0;
    long at = address;
    do {
      int digit = (Memory.getByte(at) & 0xFF) ^ '0';
      if (digit > 9 || (value == 0 && at != address)) {
        return -1;
      }
      value = value * 10 + digit;
    } while (++at != address + length);
    return value;
  }

  private static long parseAny(long address, int length) {
    if (!isAnyInteger(address, length)) {
      throw ErrorReply.notAnInteger();
    }
    boolean negative = Memory.getByte(address) == '-';
    long magnitude = 0;
    for (int i = negative ? 1 : 0; i < length; i++) {
      magnitude = magnitude * 10 + (Memory.getByte(address + i) - '0');
    }
    return negative ? -magnitude : magnitude;
  }

  /// Writes up to [#MAX_BYTES], and returns the address after them.
  public static long write(long address, long value) {
    if (value < 0 || value > 999) {
      return writeAny(address, value);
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

  private static long writeAny(long address, long value) {
    long at = address;
    if (value < 0) {
      Memory.putByte(at++, '-');
    }
    // Negated, because the most negative value has no positive twin.
    long rest = value < 0 ? value : -value;
    long end = at + digitCount(rest);
    // Not a counted loop, which the JIT would set up for far more rounds than there are.
    long digit = end;
    do {
      Memory.putByte(--digit, '0' - (int) (rest % 10));
      rest /= 10;
    } while (rest != 0);
    return end;
  }

  private static int digitCount(long negated) {
    int count = 1;
    for (long bound = -10; count < 19 && negated <= bound; bound *= 10) {
      count++;
    }
    return count;
  }
}
