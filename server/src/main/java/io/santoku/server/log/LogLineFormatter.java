package io.santoku.server.log;

import java.util.HexFormat;
import java.util.Locale;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;

/// Formats a record as `2030-01-02T03:04:05.678Z notice Ready`, with the level names of `loglevel`.
///
/// Control characters are escaped and a stack trace is indented, so text that came from a client
/// can neither pass for a record nor drive a terminal.
final class LogLineFormatter extends Formatter {
  private static final int LEVEL_WIDTH = "warning ".length();

  @Override
  public String format(LogRecord record) {
    LogEntry entry = LogEntry.of(record, this);
    boolean isTrouble = record.getLevel().intValue() >= Level.WARNING.intValue();
    String level = isTrouble ? entry.level().toUpperCase(Locale.ROOT) : entry.level();
    var text = new StringBuilder(entry.timestamp());
    text.append(' ').append(level).repeat(' ', LEVEL_WIDTH - level.length());
    appendLine(text, entry.message());
    for (String line : entry.stackTrace().lines().toList()) {
      appendLine(text.append("    "), line.replace("\t", "  "));
    }
    return text.toString();
  }

  private static void appendLine(StringBuilder text, String line) {
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (Character.isISOControl(c)) {
        text.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else {
        text.append(c);
      }
    }
    text.append('\n');
  }
}
