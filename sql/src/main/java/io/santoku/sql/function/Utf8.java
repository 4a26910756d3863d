package io.santoku.sql.function;

import io.santoku.engine.tuple.ByteBuilder;

/// Steps through the characters of bytes that may not be UTF-8. A character's first byte alone says
/// how long it is, and a byte that cannot be first is a character by itself.
final class Utf8 {
  static final int REPLACEMENT = 0xFFFD;

  /// What [#codePointAt] gives for a character that is not well formed.
  static final int MALFORMED = -1;

  private Utf8() {}

  /// Where the character that starts at an offset ends.
  static int after(byte[] text, int offset) {
    return text[offset] >= 0 ? offset + 1 : Math.min(offset + width(text[offset]), text.length);
  }

  /// Where so many characters end, or the text if that is sooner.
  static int after(byte[] text, int offset, long characters) {
    int end = offset;
    for (long left = characters; left > 0 && end < text.length; left--) {
      end = after(text, end);
    }
    return end;
  }

  static int length(byte[] text) {
    int characters = 0;
    for (int offset = 0; offset < text.length; offset = after(text, offset)) {
      characters++;
    }
    return characters;
  }

  static int codePointAt(byte[] text, int offset) {
    if (text[offset] >= 0) {
      return text[offset];
    }
    int width = width(text[offset]);
    if (width == 1 || width > text.length - offset) {
      return MALFORMED;
    }
    int codePoint = text[offset] & (0x7F >> width);
    for (int i = offset + 1; i < offset + width; i++) {
      if ((text[i] & 0xC0) != 0x80) {
        return MALFORMED;
      }
      codePoint = codePoint << 6 | (text[i] & 0x3F);
    }
    boolean isSurrogate = codePoint >> 11 == Character.MIN_SURROGATE >> 11;
    return widthOf(codePoint) == width && !isSurrogate && Character.isValidCodePoint(codePoint)
        ? codePoint
        : MALFORMED;
  }

  static void append(ByteBuilder text, int codePoint) {
    int width = widthOf(codePoint);
    text.append(width == 1 ? codePoint : (0xFF00 >> width) | (codePoint >> (6 * (width - 1))));
    for (int rest = width - 2; rest >= 0; rest--) {
      text.append(0x80 | ((codePoint >> (6 * rest)) & 0x3F));
    }
  }

  private static int width(byte first) {
    int ones = Integer.numberOfLeadingZeros(~first << 24);
    return ones >= 2 && ones <= 4 ? ones : 1;
  }

  private static int widthOf(int codePoint) {
    return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
  }
}
