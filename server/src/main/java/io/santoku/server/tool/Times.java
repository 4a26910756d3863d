package io.santoku.server.tool;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatterBuilder;

/// Moments as the tools read and print them. What is printed can be read back.
final class Times {
  private Times() {}

  static String print(long millis) {
    return new DateTimeFormatterBuilder()
        .appendInstant(3)
        .toFormatter()
        .format(Instant.ofEpochMilli(millis));
  }

  /// Refuses a time with no offset, and a number that could be in another unit.
  static long parseMillis(String text) throws UsageException {
    if (text.matches("[1-9][0-9]{12}")) {
      return Long.parseLong(text);
    }
    try {
      return OffsetDateTime.parse(text).toInstant().toEpochMilli();
    } catch (DateTimeException | ArithmeticException _) {
      throw new UsageException(
          "'"
              + text
              + "' is neither a time with an offset, such as 2026-03-01T14:30:00Z,"
              + " nor Unix milliseconds of 13 digits");
    }
  }
}
