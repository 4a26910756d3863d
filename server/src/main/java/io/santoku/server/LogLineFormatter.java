package io.santoku.server;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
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
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  @Override
  public String format(LogRecord record) {
    StringBuilder text = new StringBuilder();
    TIME.formatTo(record.getInstant(), text);
    text.append(' ').append(label(record.getLevel())).append(' ');
    appendLine(text, String.valueOf(formatMessage(record)));
    Throwable thrown = record.getThrown();
    if (thrown != null) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      for (String line : trace.toString().lines().toList()) {
        appendLine(text.append("    "), line.replace("\t", "  "));
      }
    }
    return text.toString();
  }

  private static String label(Level level) {
    int severity = level.intValue();
    if (severity >= Level.SEVERE.intValue()) {
      return "ERROR  ";
    }
    if (severity >= Level.WARNING.intValue()) {
      return "WARNING";
    }
    if (severity >= Level.INFO.intValue()) {
      return "notice ";
    }
    return severity >= Level.FINE.intValue() ? "verbose" : "debug  ";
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
