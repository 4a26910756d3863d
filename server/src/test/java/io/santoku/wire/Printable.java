package io.santoku.wire;

/// Shows binary strings in failure messages, in the notation that `redis-cli` reads.
public final class Printable {
  private static final int MAX_SHOWN_BYTES = 160;

  private Printable() {}

  /// The text in quotes; if it is long, only its two ends and its length.
  public static String of(String text) {
    if (text.length() <= MAX_SHOWN_BYTES) {
      return '"' + escape(text) + '"';
    }
    String head = text.substring(0, MAX_SHOWN_BYTES / 4);
    String tail = text.substring(text.length() - MAX_SHOWN_BYTES / 4);
    return "%s...%s (%d bytes)".formatted(of(head), of(tail), text.length());
  }

  static String escape(String text) {
    var escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      switch (next) {
        case '\r' -> escaped.append("\\r");
        case '\n' -> escaped.append("\\n");
        case '"', '\\' -> escaped.append('\\').append(next);
        default ->
            escaped.append(next < ' ' || next > '~' ? "\\x%02x".formatted((int) next) : next);
      }
    }
    return escaped.toString();
  }
}
