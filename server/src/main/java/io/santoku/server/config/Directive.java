package io.santoku.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.redis.text.Words;
import java.util.ArrayList;
import java.util.List;

/// A setting's name and the words of its value, in byte text, with where they were written.
public record Directive(String origin, String name, List<String> words) {
  /// Splits a line of byte text that is not blank. Quoting is that of inline commands.
  static Directive parse(String origin, String line) {
    if (line.indexOf('\0') >= 0) {
      throw new SettingException(
          origin, "holds a zero byte, which would hide the rest of the line");
    }
    List<byte[]> split = Words.split(line.getBytes(ISO_8859_1));
    if (split == null) {
      throw new SettingException(origin, "a quote is left open, or closes in the middle of a word");
    }
    List<String> words = new ArrayList<>();
    for (byte[] word : split) {
      words.add(new String(word, ISO_8859_1));
    }
    return new Directive(origin, words.removeFirst(), words);
  }

  /// The line that [#parse] reads as this name and these words. It is printable ASCII.
  static String format(String name, List<String> words) {
    var line = new StringBuilder(name);
    words.forEach(word -> line.append(' ').append(quoteIfNeeded(word)));
    return line.toString();
  }

  boolean isInclude() {
    return name.equalsIgnoreCase("include");
  }

  /// A value given as one word is split as a line would be, since a program may give it whole.
  Directive split() {
    return words.size() == 1 ? parse(origin, name + " " + words.getFirst()) : this;
  }

  /// The one word of the value.
  String onlyWord() throws BadValueException {
    if (words.size() == 1) {
      return words.getFirst();
    }
    if (words.isEmpty()) {
      throw noValue();
    }
    rejectTrailingComment();
    throw new BadValueException(
        "expected one value but found " + words.size() + "; quote a value that holds spaces");
  }

  /// The words of the value, one space apart, whether they were quoted together or not.
  String allWords() throws BadValueException {
    if (words.isEmpty()) {
      throw noValue();
    }
    rejectTrailingComment();
    return WordTypes.tidySpaces(String.join(" ", words));
  }

  /// A `#` joined to a word is left alone: that is how a user's password hash is written.
  private void rejectTrailingComment() throws BadValueException {
    if (words.indexOf("#") > 0) {
      throw new BadValueException("a comment needs a line of its own");
    }
  }

  private static String quoteIfNeeded(String word) {
    return word.matches("[!-~&&[^\"'\\\\]]+") ? word : Words.quote(word.getBytes(ISO_8859_1));
  }

  private static BadValueException noValue() {
    return new BadValueException("the value is missing");
  }

  /// Leaves out the words, which may hold a password.
  @Override
  public String toString() {
    return origin;
  }
}
