package io.santoku.redis.inbound;

import io.santoku.engine.memory.Slice;

/// Data is damaged, or holds what Santoku cannot. Trying again would not help.
final class UnusableDataException extends Exception {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED_BYTES = 100;

  UnusableDataException(String problem) {
    super(problem);
  }

  /// The start of a name, in a form that is safe on one line of a log or of `INFO`.
  static String quote(Slice name) {
    var start = new Slice().wrap(name.address(), Math.min(name.length(), MAX_QUOTED_BYTES));
    return "'" + printable(start.toString()) + (name.length() > start.length() ? "...'" : "'");
  }

  static String printable(String text) {
    var shown = new StringBuilder();
    text.chars()
        .forEach(character ->
            shown.append(
                character >= ' ' && character <= '~'
                    ? Character.toString(character)
                    : "\\x%02x".formatted(character)));
    return shown.toString();
  }
}
