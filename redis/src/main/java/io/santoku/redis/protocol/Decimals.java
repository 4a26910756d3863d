package io.santoku.redis.protocol;

import io.santoku.engine.memory.Memory;
import io.santoku.network.text.Digits;

/// Reads 64-bit integers from off-heap memory, in the one spelling that Redis accepts: no plus
/// sign, no leading zero, no space and no `-0`.
public final class Decimals {

  private static final int MAX_PLAIN_DIGITS = 18;
  private static final String MOST_NEGATIVE = Long.toString(Long.MIN_VALUE);
  private static final String MOST_POSITIVE = Long.toString(Long.MAX_VALUE);

  private Decimals() {}

  public static boolean isInteger(long address, int length) {
    return parsePlain(address, length) >= 0 || isAnyInteger(address, length);
  }

  private static boolean isAnyInteger(long address, int length) {
    if (length == 0 || length > Digits.MAX_BYTES) {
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
}
