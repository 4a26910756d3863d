package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.INTEGER;
import static io.santoku.sql.function.BuiltIn.strict;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.value.Text;
import io.santoku.sql.value.TypeErrors;
import io.santoku.sql.value.Values;

/// `LIKE(pattern, text, escape)`, which is `text LIKE pattern ESCAPE escape`.
///
/// After a mismatch only the latest `%` takes one more character, since whatever an earlier one
/// could take the latest can too. So the work is at most the product of the two lengths.
final class Like {
  static final BuiltIn LIKE = strict("LIKE", 2, 3, INTEGER, Like::apply).collated();

  private static final int MAX_PATTERN_BYTES = 50_000;
  private static final int NO_ESCAPE = -2;
  private static final int NO_MATCH = -1;

  private final Call call;
  private final byte[] pattern;
  private final byte[] text;
  private final int escape;
  private final Collation collation;

  private Like(Call call) {
    this.call = call;
    pattern = call.bytes(0);
    text = call.bytes(1);
    collation = call.collation();
    if (pattern.length > MAX_PATTERN_BYTES) {
      throw ErrorCode.SQL_EXECUTE.with("LIKE pattern is too complex");
    }
    escape = call.count() > 2 ? onlyCharacterOf(call.bytes(2)) : NO_ESCAPE;
  }

  private static boolean apply(Call call) {
    for (int argument = 0; argument < 2; argument++) {
      if (!(call.value(argument) instanceof Text)) {
        throw TypeErrors.inconsistent("text", call.value(argument));
      }
    }
    return new Like(call).matches();
  }

  private static int onlyCharacterOf(byte[] escape) {
    if (Utf8.length(escape) != 1) {
      throw ErrorCode.SQL_EXECUTE.with("ESCAPE expression must be a single character");
    }
    return Utf8.codePointAt(escape, 0);
  }

  private boolean matches() {
    int inPattern = 0;
    int inText = 0;
    int patternAfterWildcard = NO_MATCH;
    int textAfterWildcard = 0;
    while (inPattern < pattern.length || inText < text.length) {
      if (inPattern < pattern.length && pattern[inPattern] == '%' && escape != '%') {
        if (++inPattern == pattern.length) {
          return true;
        }
        patternAfterWildcard = inPattern;
        textAfterWildcard = inText;
        continue;
      }
      int next = inPattern < pattern.length ? afterMatch(inPattern, inText) : NO_MATCH;
      if (next != NO_MATCH) {
        inPattern = next;
        inText = Utf8.after(text, inText);
      } else if (patternAfterWildcard == NO_MATCH || inText == text.length) {
        return false;
      } else {
        call.countBytes(inText - textAfterWildcard);
        textAfterWildcard = Utf8.after(text, textAfterWildcard);
        inText = textAfterWildcard;
        inPattern = patternAfterWildcard;
      }
    }
    return true;
  }

  /// Where the pattern goes on if its next element matches the text's next character.
  private int afterMatch(int inPattern, int inText) {
    int wanted = patternCharacterAt(inPattern);
    boolean isEscaped = wanted == escape;
    int start = isEscaped ? Utf8.after(pattern, inPattern) : inPattern;
    if (start == pattern.length || inText == text.length) {
      return NO_MATCH;
    } else if (isEscaped) {
      wanted = patternCharacterAt(start);
    }
    int found = Utf8.codePointAt(text, inText);
    boolean isMatch =
        found != Utf8.MALFORMED
            && (found == wanted
                || (wanted == '_' && !isEscaped)
                || (collation.usesIcu() && collateAlike(wanted, found)));
    return isMatch ? Utf8.after(pattern, start) : NO_MATCH;
  }

  private int patternCharacterAt(int offset) {
    int codePoint = Utf8.codePointAt(pattern, offset);
    if (codePoint == Utf8.MALFORMED) {
      throw ErrorCode.SQL_EXECUTE.with("LIKE pattern can only contain UTF-8 characters");
    }
    return codePoint;
  }

  private boolean collateAlike(int first, int second) {
    call.step();
    Text a = Text.of(Character.toString(first));
    return Values.order(a, Text.of(Character.toString(second)), collation) == 0;
  }
}
