package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.INTEGER;
import static io.santoku.engine.tuple.FieldType.STRING;
import static io.santoku.sql.function.BuiltIn.lenient;
import static io.santoku.sql.function.BuiltIn.strict;

import io.santoku.engine.space.Collation;
import io.santoku.sql.value.Strings;
import io.santoku.sql.value.Text;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The functions that look for one string in another.
final class SearchFunctions {
  static final List<BuiltIn> ALL =
      List.of(
          strict("POSITION", 2, 2, INTEGER, SearchFunctions::position).collated(),
          lenient("REPLACE", 3, 3, STRING, SearchFunctions::replace).collated());

  private SearchFunctions() {}

  private static long position(Call call) {
    Strings.requireAlike(call.value(0), call.value(1));
    byte[] needle = call.bytes(0);
    byte[] text = call.bytes(1);
    if (needle.length == 0) {
      return 1;
    } else if (call.isBlob(0)) {
      return indexOf(call, needle, text, 0) + 1L;
    }
    Collation collation = call.collation();
    byte[] wanted = collation.sortKey().apply(needle);
    int characters = Utf8.length(needle);
    int from = 0;
    int to = Utf8.after(text, 0, characters - 1L);
    for (long position = 1; to < text.length; position++) {
      to = Utf8.after(text, to);
      call.countBytes(to - from);
      if (collation.usesIcu()) {
        call.step();
        if (Arrays.equals(wanted, collation.sortKey().apply(Arrays.copyOfRange(text, from, to)))) {
          return position;
        }
      } else if (Arrays.equals(needle, 0, needle.length, text, from, to)) {
        return position;
      }
      from = Utf8.after(text, from);
    }
    return 0;
  }

  private static @Nullable Text replace(Call call) {
    if (call.valueOrNull(0) == null || call.valueOrNull(1) == null) {
      return null;
    }
    byte[] old = call.bytes(1);
    if (old.length == 0) {
      return new Text(call.bytes(0));
    } else if (call.valueOrNull(2) == null) {
      return null;
    }
    byte[] text = call.bytes(0);
    byte[] replacement = call.bytes(2);
    long length = text.length;
    for (int at = indexOf(call, old, text, 0);
        at >= 0;
        at = indexOf(call, old, text, at + old.length)) {
      length += replacement.length - old.length;
    }
    var result = ByteBuffer.allocate(call.reserve(length));
    int from = 0;
    for (int at = indexOf(call, old, text, 0); at >= 0; at = indexOf(call, old, text, from)) {
      result.put(text, from, at - from).put(replacement);
      from = at + old.length;
    }
    return new Text(result.put(text, from, text.length - from).array());
  }

  private static int indexOf(Call call, byte[] needle, byte[] text, int from) {
    for (int at = from; at <= text.length - needle.length; at++) {
      if (text[at] == needle[0]) {
        int matched = Arrays.mismatch(needle, 0, needle.length, text, at, at + needle.length);
        if (matched < 0) {
          return at;
        }
        call.countBytes(matched);
      }
    }
    return -1;
  }
}
