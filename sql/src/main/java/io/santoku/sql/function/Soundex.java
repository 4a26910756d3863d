package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.STRING;
import static io.santoku.sql.function.BuiltIn.lenient;

import io.santoku.sql.value.Text;
import io.santoku.sql.value.TypeErrors;

/// `SOUNDEX`: a word's first letter, and digits for the sounds of the next three consonants.
final class Soundex {
  static final BuiltIn SOUNDEX = lenient("SOUNDEX", 1, 1, STRING, Soundex::of);

  /// From A to Z. A zero is not written, but parts two consonants that sound alike.
  private static final String DIGITS = "01230120022455012623010202";

  private static final int LENGTH = 4;

  private Soundex() {}

  private static Text of(Call call) {
    if (call.isBlob(0)) {
      throw TypeErrors.cannotConvert(call.value(0), "text");
    }
    byte[] word = call.valueOrNull(0) == null ? new byte[0] : call.bytes(0);
    var code = new StringBuilder();
    char previous = '0';
    for (int i = 0; i < word.length && code.length() < LENGTH; i++) {
      int letter = word[i] & ~0x20;
      boolean isLetter = letter >= 'A' && letter <= 'Z';
      char digit = isLetter ? DIGITS.charAt(letter - 'A') : '0';
      if (isLetter && code.isEmpty()) {
        code.append((char) letter);
      } else if (digit != '0' && digit != previous) {
        code.append(digit);
      }
      previous = digit;
    }
    return Text.of(code.isEmpty() ? "?000" : code + "0".repeat(LENGTH - code.length()));
  }
}
