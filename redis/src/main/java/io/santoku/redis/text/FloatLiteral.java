package io.santoku.redis.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// A number in C's floating-point notation (`-1.5e3`, `.5`, `0x1.8p1`), exactly as written. The
/// exponent counts powers of two if `binary`, else powers of ten.
record FloatLiteral(BigInteger digits, int exponent, boolean binary) {
  /// Written exponents saturate here: far outside any format's range, yet safe to add to.
  private static final int EXPONENT_LIMIT = 10_000_000;

  private static final int MALFORMED = Integer.MIN_VALUE;

  static boolean isInfinity(byte[] text) {
    int start = skipSign(text, 0);
    if (!isLetterAt(text, start, 'i')) {
      return false;
    }
    String word = new String(text, start, text.length - start, ISO_8859_1);
    return word.equalsIgnoreCase("inf") || word.equalsIgnoreCase("infinity");
  }

  /// Returns null unless the whole text is one number.
  static @Nullable FloatLiteral read(byte[] text) {
    int at = skipSign(text, 0);
    boolean binary = isLetterAt(text, at + 1, 'x') && text[at] == '0';
    int radix = binary ? 16 : 10;

    var digits = new StringBuilder();
    at = appendDigits(text, binary ? at + 2 : at, radix, digits);
    int wholeDigits = digits.length();
    if (at < text.length && text[at] == '.') {
      at = appendDigits(text, at + 1, radix, digits);
    }
    if (digits.isEmpty()) {
      return null;
    }

    int exponent = 0;
    if (at < text.length) {
      exponent = isLetterAt(text, at, binary ? 'p' : 'e') ? readExponent(text, at + 1) : MALFORMED;
      if (exponent == MALFORMED) {
        return null;
      }
    }
    exponent -= (digits.length() - wholeDigits) * (binary ? 4 : 1);

    var magnitude = new BigInteger(digits.toString(), radix);
    return new FloatLiteral(text[0] == '-' ? magnitude.negate() : magnitude, exponent, binary);
  }

  private static int readExponent(byte[] text, int start) {
    int firstDigit = skipSign(text, start);
    if (firstDigit == text.length) {
      return MALFORMED;
    }
    int magnitude = 0;
    for (int at = firstDigit; at < text.length; at++) {
      int digit = Character.digit(text[at] & 0xff, 10);
      if (digit < 0) {
        return MALFORMED;
      }
      magnitude = Math.min(EXPONENT_LIMIT, magnitude * 10 + digit);
    }
    return text[start] == '-' ? -magnitude : magnitude;
  }

  private static int appendDigits(byte[] text, int start, int radix, StringBuilder digits) {
    int at = start;
    while (at < text.length && Character.digit(text[at] & 0xff, radix) >= 0) {
      digits.append((char) text[at++]);
    }
    return at;
  }

  private static int skipSign(byte[] text, int at) {
    return at < text.length && (text[at] == '+' || text[at] == '-') ? at + 1 : at;
  }

  private static boolean isLetterAt(byte[] text, int at, char lowerCaseLetter) {
    return at < text.length && (text[at] | 0x20) == lowerCaseLetter;
  }
}
