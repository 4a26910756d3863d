package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.STRING;
import static io.santoku.sql.function.BuiltIn.strict;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.sql.value.Text;
import io.santoku.sql.value.TypeErrors;
import java.util.Locale;

/// `UPPER` and `LOWER`, by the rules of the collation's language. Bytes that are not UTF-8 stay.
final class LetterCase {
  static final BuiltIn UPPER = strict("UPPER", 1, 1, STRING, call -> map(call, true)).collated();
  static final BuiltIn LOWER = strict("LOWER", 1, 1, STRING, call -> map(call, false)).collated();

  /// The JDK's time is quadratic in the length of a string whose letters grow, as `ß` does.
  private static final int MAX_RUN_BYTES = 1024;

  private LetterCase() {}

  private static Text map(Call call, boolean isUpper) {
    if (call.isBlob(0)) {
      throw TypeErrors.inconsistent("text", call.value(0));
    }
    byte[] text = call.bytes(0);
    String language = call.collation().locale();
    Locale locale =
        language.isEmpty() ? Locale.ROOT : Locale.forLanguageTag(language.replace('_', '-'));
    call.reserve(text.length);
    var mapped = new ByteBuilder();
    int start = 0;
    while (start < text.length) {
      int end = endOfRun(text, start);
      if (end == start) {
        mapped.append(text[end++]);
      } else {
        var run = new String(text, start, end - start, UTF_8);
        mapped.append(
            (isUpper ? run.toUpperCase(locale) : run.toLowerCase(locale)).getBytes(UTF_8));
        call.countBytes(end - start);
      }
      start = end;
    }
    return call.text(mapped.array(), 0, mapped.length());
  }

  private static int endOfRun(byte[] text, int start) {
    int end = start;
    while (end < text.length
        && end - start < MAX_RUN_BYTES
        && Utf8.codePointAt(text, end) != Utf8.MALFORMED) {
      end = Utf8.after(text, end);
    }
    return end;
  }
}
