package io.santoku.server.log;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;

/// What every format shows of a record. Nothing in it is escaped yet.
///
/// @param level one of the names of `loglevel`, or `error`
/// @param stackTrace empty if nothing was thrown
record LogEntry(String timestamp, String level, String message, String stackTrace) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  static LogEntry of(LogRecord record, Formatter formatter) {
    var trace = new StringWriter();
    Throwable thrown = record.getThrown();
    if (thrown != null) {
      thrown.printStackTrace(new PrintWriter(trace));
    }
    return new LogEntry(
        TIME.format(record.getInstant()),
        nameOf(record.getLevel()),
        String.valueOf(formatter.formatMessage(record)),
        trace.toString());
  }

  private static String nameOf(Level level) {
    int severity = level.intValue();
    if (severity >= Level.SEVERE.intValue()) {
      return "error";
    }
    if (severity >= Level.WARNING.intValue()) {
      return "warning";
    }
    if (severity >= Level.INFO.intValue()) {
      return "notice";
    }
    return severity >= Level.FINE.intValue() ? "verbose" : "debug";
  }
}
