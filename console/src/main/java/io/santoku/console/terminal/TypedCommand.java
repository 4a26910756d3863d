package io.santoku.console.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.console.api.ApiError;
import io.santoku.redis.text.Words;
import java.util.List;
import java.util.Set;

/// A line that someone has typed, and its words, of which there is at least one.
record TypedCommand(String line, List<byte[]> words) {
  static TypedCommand parse(String line) {
    if (line.indexOf(0) >= 0 || !UTF_8.newEncoder().canEncode(line)) {
      throw ApiError.badRequest("Write bytes that are not text as \"\\xHH\"");
    }
    List<byte[]> words = Words.split(line.getBytes(UTF_8));
    if (words == null) {
      throw ApiError.badRequest("A quote is left open, or closes in the middle of a word");
    } else if (words.isEmpty()) {
      throw ApiError.badRequest("A line has no command");
    }
    return new TypedCommand(line, words);
  }

  /// Empty if there is no such word.
  String text(int index) {
    return index < words.size() ? new String(words.get(index), UTF_8) : "";
  }

  String keyword(int index) {
    return Words.lowerCase(text(index));
  }

  String name() {
    return keyword(0);
  }

  /// The names are in lower case, and a subcommand's follows its command's after a space.
  boolean isAmong(Set<String> names) {
    return names.contains(name()) || names.contains(name() + " " + keyword(1));
  }
}
