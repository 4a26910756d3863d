package io.santoku.server.config;

import java.util.List;
import java.util.stream.Stream;

/// A directive whose lines add up. They are kept word for word, for whoever knows their meaning.
record RepeatedType() implements ValueType<List<Directive>> {
  @Override
  public String describe() {
    return "words, on any number of lines";
  }

  /// Only a default is ever given as text, and has no lines.
  @Override
  public List<Directive> parse(String text) throws BadValueException {
    if (!text.isEmpty()) {
      throw new BadValueException("it must be given as a directive");
    }
    return List.of();
  }

  /// Nothing, since the lines may hold passwords.
  @Override
  public String print(List<Directive> lines) {
    return "";
  }

  @Override
  public List<Directive> amend(List<Directive> lines, Directive line) {
    return Stream.concat(lines.stream(), Stream.of(line.split())).toList();
  }
}
