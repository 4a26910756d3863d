package io.santoku.sql.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// Reads numbers from text, in which white space may surround them.
public final class Numerals {
  private static final int MAX_INTEGER_DIGITS = 20;

  private final byte[] text;
  private final int start;
  private final int wholeStart;
  private final int wholeEnd;

  /// Of the longest numeral that the text starts with, or [#start] if there is none.
  private final int end;

  private Numerals(byte[] text) {
    this.text = text;
    start = afterSpaces(0);
    wholeStart = afterSign(start);
    wholeEnd = afterDigits(wholeStart);
    int fractionEnd = isAt(wholeEnd, '.') ? afterDigits(wholeEnd + 1) : wholeEnd;
    boolean hasDigits = wholeEnd > wholeStart || fractionEnd > wholeEnd + 1;
    end = hasDigits ? afterExponent(fractionEnd) : start;
  }

  /// An integer if it is written as one and fits, else a double. Null if it is not all a number.
  public static @Nullable Number parse(byte[] text) {
    var numeral = new Numerals(text);
    if (numeral.end == numeral.start || numeral.afterSpaces(numeral.end) < text.length) {
      return null;
    }
    Number integer = numeral.end == numeral.wholeEnd ? numeral.wholePart() : null;
    return integer != null ? integer : Double.valueOf(numeral.floating());
  }

  /// Null if it is not all an integer, or does not fit.
  static @Nullable Number parseInteger(byte[] text) {
    Number number = parse(text);
    return Numbers.isInteger(number) ? number : null;
  }

  /// What a function makes of an argument that should be a double: zero if nothing else.
  public static double leniently(@Nullable Object value) {
    if (value instanceof Text text) {
      return new Numerals(text.bytes()).floating();
    }
    return value instanceof Number number ? number.doubleValue() : 0;
  }

  /// What a function makes of an argument that should be an integer: zero if nothing else.
  public static long lenientInteger(@Nullable Object value) {
    Object number = value instanceof Text text ? new Numerals(text.bytes()).wholePart() : value;
    return number instanceof Number any ? any.longValue() : 0;
  }

  private @Nullable Number wholePart() {
    int first = wholeStart;
    while (isAt(first, '0')) {
      first++;
    }
    if (first == wholeEnd) {
      return 0L;
    } else if (wholeEnd - first > MAX_INTEGER_DIGITS) {
      return null;
    }
    var magnitude = new BigInteger(between(first, wholeEnd));
    return Numbers.narrow(isAt(start, '-') ? magnitude.negate() : magnitude);
  }

  private double floating() {
    return end == start ? 0 : Double.parseDouble(between(start, end));
  }

  private String between(int from, int to) {
    return new String(text, from, to - from, ISO_8859_1);
  }

  private int afterExponent(int offset) {
    if (!isAt(offset, 'e') && !isAt(offset, 'E')) {
      return offset;
    }
    int digitsStart = afterSign(offset + 1);
    int digitsEnd = afterDigits(digitsStart);
    return digitsEnd > digitsStart ? digitsEnd : offset;
  }

  private int afterSign(int offset) {
    return isAt(offset, '+') || isAt(offset, '-') ? offset + 1 : offset;
  }

  private int afterDigits(int from) {
    int offset = from;
    while (isBetween(offset, '0', '9')) {
      offset++;
    }
    return offset;
  }

  private int afterSpaces(int from) {
    int offset = from;
    while (isAt(offset, ' ') || isBetween(offset, '\t', '\r')) {
      offset++;
    }
    return offset;
  }

  private boolean isAt(int offset, char expected) {
    return isBetween(offset, expected, expected);
  }

  private boolean isBetween(int offset, char low, char high) {
    return offset < text.length && text[offset] >= low && text[offset] <= high;
  }
}
