package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.INTEGER;
import static io.santoku.engine.tuple.FieldType.STRING;
import static io.santoku.sql.function.BuiltIn.scalar;
import static io.santoku.sql.function.BuiltIn.strict;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.sql.value.Numerals;
import io.santoku.sql.value.Text;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The functions that count, cut and make up strings, by characters.
final class TextFunctions {
  static final List<BuiltIn> ALL =
      List.of(
          strict("LENGTH", 1, 1, INTEGER, TextFunctions::length),
          strict("CHAR_LENGTH", 1, 1, INTEGER, TextFunctions::length),
          strict("CHARACTER_LENGTH", 1, 1, INTEGER, TextFunctions::length),
          strict("SUBSTR", 2, 3, STRING, TextFunctions::substring).collated(),
          // The side, the characters to drop and the string, of which the parser gives all three.
          strict("TRIM", 1, 3, STRING, TextFunctions::trim).collated(),
          strict("UNICODE", 1, 1, STRING, TextFunctions::firstCodePoint),
          scalar("CHAR", 0, Integer.MAX_VALUE, STRING, (codes, _, _) -> ofCodePoints(codes)));

  private static final Text LEADING = Text.of("LEADING");
  private static final Text TRAILING = Text.of("TRAILING");

  private TextFunctions() {}

  private static long length(Call call) {
    byte[] bytes = call.bytes(0);
    return call.isBlob(0) ? bytes.length : Utf8.length(bytes);
  }

  /// A negative start counts from the end, and a negative count takes what comes before the start.
  private static Text substring(Call call) {
    byte[] bytes = call.bytes(0);
    long start = (int) call.integer(1);
    long count = call.count() > 2 ? (int) call.integer(2) : Long.MAX_VALUE / 2;
    long anchor = start < 0 ? length(call) + start : start - 1;
    int from = Math.clamp(Math.min(anchor, anchor + count), 0, bytes.length);
    int to = Math.clamp(Math.max(anchor, anchor + count), 0, bytes.length);
    if (call.isBlob(0)) {
      return call.text(bytes, from, to);
    }
    int offset = Utf8.after(bytes, 0, from);
    return call.text(bytes, offset, Utf8.after(bytes, offset, to - from));
  }

  private static Text trim(Call call) {
    byte[] text = call.bytes(call.count() - 1);
    byte[] dropped = call.count() > 1 ? call.bytes(call.count() - 2) : new byte[] {' '};
    Object side = call.count() > 2 ? call.value(0) : null;
    int from = 0;
    int to = text.length;
    int width = 1;
    while (!TRAILING.equals(side) && width > 0) {
      width = widthToDrop(call, dropped, text, from, to, true);
      from += width;
    }
    width = 1;
    while (!LEADING.equals(side) && width > 0) {
      width = widthToDrop(call, dropped, text, from, to, false);
      to -= width;
    }
    return call.text(text, from, to);
  }

  /// Of the first of the characters that a part of a text starts or ends with, or else zero.
  private static int widthToDrop(
      Call call, byte[] characters, byte[] text, int from, int to, boolean isAtStart) {
    call.countBytes(characters.length);
    int start = 0;
    while (start < characters.length) {
      int end = Utf8.after(characters, start);
      int width = end - start;
      int at = isAtStart ? from : to - width;
      if (width <= to - from && Arrays.equals(characters, start, end, text, at, at + width)) {
        return width;
      }
      start = end;
    }
    return 0;
  }

  private static @Nullable Long firstCodePoint(Call call) {
    byte[] text = call.bytes(0);
    if (text.length == 0 || text[0] == 0) {
      return null;
    }
    int codePoint = Utf8.codePointAt(text, 0);
    return (long) (codePoint == Utf8.MALFORMED ? Utf8.REPLACEMENT : codePoint);
  }

  private static Text ofCodePoints(@Nullable Object[] codes) {
    var text = new ByteBuilder();
    for (Object value : codes) {
      long code = Numerals.lenientInteger(value);
      Utf8.append(
          text, code < 0 || code > Character.MAX_CODE_POINT ? Utf8.REPLACEMENT : (int) code);
    }
    return new Text(text.toByteArray());
  }
}
