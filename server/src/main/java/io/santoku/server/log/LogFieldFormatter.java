package io.santoku.server.log;

import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.logging.Formatter;
import java.util.logging.LogRecord;
import java.util.regex.Pattern;

/// Formats a record as named fields on one line, its stack trace included, for programs to read.
final class LogFieldFormatter extends Formatter {
  private static final Pattern BARE_WORD = Pattern.compile("[\\w.:-]+");

  private final Supplier<StringJoiner> newLine;
  private final BinaryOperator<String> field;

  private LogFieldFormatter(Supplier<StringJoiner> newLine, BinaryOperator<String> field) {
    this.newLine = newLine;
    this.field = field;
  }

  static Formatter json() {
    return new LogFieldFormatter(
        () -> new StringJoiner(",", "{", "}\n"), (name, value) -> quote(name) + ":" + quote(value));
  }

  static Formatter logfmt() {
    return new LogFieldFormatter(
        () -> new StringJoiner(" ", "", "\n"),
        (name, value) -> name + "=" + (BARE_WORD.matcher(value).matches() ? value : quote(value)));
  }

  @Override
  public String format(LogRecord record) {
    LogEntry entry = LogEntry.of(record, this);
    StringJoiner line = newLine.get();
    line.add(field.apply("timestamp", entry.timestamp()));
    line.add(field.apply("level", entry.level()));
    line.add(field.apply("message", entry.message()));
    if (!entry.stackTrace().isEmpty()) {
      line.add(field.apply("stack_trace", entry.stackTrace()));
    }
    return line.toString();
  }

  /// As a JSON string, which is also how logfmt quotes.
  private static String quote(String text) {
    var quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '"', '\\' -> quoted.append('\\').append(c);
        case '\n' -> quoted.append("\\n");
        case '\t' -> quoted.append("\\t");
        default -> quoted.append(isUnsafe(c) ? "\\u" + HexFormat.of().toHexDigits(c) : c);
      }
    }
    return quoted.append('"').toString();
  }

  /// Whether it could drive a terminal, or end the line for some reader.
  private static boolean isUnsafe(char c) {
    int type = Character.getType(c);
    return type == Character.CONTROL
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }
}
