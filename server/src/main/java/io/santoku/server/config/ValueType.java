package io.santoku.server.config;

/// How one kind of value is read and printed, as byte text.
interface ValueType<T> {
  T parse(String text) throws BadValueException;

  /// The value as `CONFIG GET` shows it.
  String print(T value);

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
