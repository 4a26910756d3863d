package io.santoku.redis.text;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.util.stream.DoubleStream;

/// Reads doubles in C's notation (`-1.5e3`, `.5`, `0x1.8p1`, `inf`) from off-heap text. Redis never
/// accepts NaN, so here it stands for a text that is refused. [DoublePrinter] does the reverse.
public final class Doubles {
  /// A longer text is refused, so that a huge one is never copied to the heap.
  public static final int MAX_PARSED_BYTES = 5_119;

  private static final long MAX_EXACT_INTEGER = 1L << 53;
  private static final int MAX_PLAIN_BYTES = 18;
  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> power * 10).limit(MAX_PLAIN_BYTES).toArray();

  private Doubles() {}

  /// As Redis reads a score or an increment: the whole text is one number, within range.
  public static double parse(long address, int length) {
    double plain = parsePlain(address, length);
    return Double.isNaN(plain) ? parseInFull(address, length, true) : plain;
  }

  /// As Redis reads the bound of a range of scores: spaces may lead, a zero byte ends the text, no
  /// text at all is zero, and a number out of range becomes zero or an infinity.
  public static double parseLeniently(long address, int length) {
    double plain = parsePlain(address, length);
    if (!Double.isNaN(plain)) {
      return plain;
    }
    int end = 0;
    while (end < length && Memory.getByte(address + end) != 0) {
      end++;
    }
    int start = 0;
    while (start < end && Words.isBlank(Memory.getByte(address + start))) {
      start++;
    }
    return end == 0 ? 0 : parseInFull(address + start, end - start, false);
  }

  /// Short numbers without an exponent, which need no allocation; NaN for any other text. Both the
  /// digits and the power of ten are exact doubles, so their quotient is correctly rounded.
  private static double parsePlain(long address, int length) {
    if (length == 0 || length > MAX_PLAIN_BYTES) {
      return Double.NaN;
    }
    byte sign = Memory.getByte(address);
    int start = sign == '-' || sign == '+' ? 1 : 0;
    long digits = 0;
    int point = -1;
    for (int i = start; i < length; i++) {
      byte next = Memory.getByte(address + i);
      if (next >= '0' && next <= '9') {
        digits = digits * 10 + (next - '0');
      } else if (next == '.' && point < 0) {
        point = i;
      } else {
        return isShortInfinity(address + start, length - start)
            ? signed(sign, Double.POSITIVE_INFINITY)
            : Double.NaN;
      }
    }
    if (point < 0) {
      return length == start ? Double.NaN : signed(sign, (double) digits);
    }
    return length == start + 1 || digits > MAX_EXACT_INTEGER
        ? Double.NaN
        : signed(sign, (double) digits / POWERS_OF_TEN[length - 1 - point]);
  }

  private static double parseInFull(long address, int length, boolean checksRange) {
    if (length > MAX_PARSED_BYTES) {
      return Double.NaN;
    }
    Slice slice = new Slice().wrap(address, length);
    byte[] text = slice.toByteArray();
    if (FloatLiteral.isInfinity(text)) {
      return signed(text[0], Double.POSITIVE_INFINITY);
    }
    FloatLiteral literal = FloatLiteral.read(text);
    if (literal == null) {
      return Double.NaN;
    }
    String written = slice.toString();
    boolean lacksExponent = literal.binary() && !written.contains("p") && !written.contains("P");
    double value = Double.parseDouble(lacksExponent ? written + "p0" : written);
    boolean outOfRange = Double.isInfinite(value) || (value == 0 && literal.digits().signum() != 0);
    return checksRange && outOfRange && !escapesRangeCheck(literal) ? Double.NaN : value;
  }

  /// Redis has a quick way with up to 19 digits and a moderate exponent, which rounds `9e308` to
  /// infinity and `1e-330` to zero where its general way would refuse them.
  private static boolean escapesRangeCheck(FloatLiteral literal) {
    return !literal.binary()
        && literal.digits().abs().toString().length() <= 19
        && literal.exponent() >= -342
        && literal.exponent() <= 308;
  }

  private static boolean isShortInfinity(long address, int length) {
    return length == 3
        && (Memory.getByte(address) | 0x20) == 'i'
        && (Memory.getByte(address + 1) | 0x20) == 'n'
        && (Memory.getByte(address + 2) | 0x20) == 'f';
  }

  private static double signed(byte sign, double magnitude) {
    return sign == '-' ? -magnitude : magnitude;
  }
}
