package io.santoku.server.config;

import java.util.List;

/// How one kind of value is read and printed, as byte text.
interface ValueType<T> {
  T parse(String text) throws BadValueException;

  /// The values that it takes, as words to follow "Takes".
  String describe();

  /// The value as `CONFIG GET` shows it.
  String print(T value);

  /// The value as a line of a file gives it. A lone `#` would be taken for a comment.
  default List<String> toWords(T value) {
    String text = print(value);
    List<String> words = WordTypes.split(text);
    return takesSeveralWords() && !words.isEmpty() && !words.contains("#") ? words : List.of(text);
  }

  /// The value once `text` is applied over `current`. Most types simply replace it.
  default T amend(T current, String text) throws BadValueException {
    return parse(text);
  }

  /// The value once a line of a file, or an option, is applied over `current`.
  default T amend(T current, Directive line) throws BadValueException {
    return amend(current, takesSeveralWords() ? line.allWords() : line.onlyWord());
  }

  /// Whether the value may be written as several words, which reach [#parse] one space apart.
  default boolean takesSeveralWords() {
    return false;
  }
}
