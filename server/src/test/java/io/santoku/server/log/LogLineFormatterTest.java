package io.santoku.server.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class LogLineFormatterTest {
  @Test
  void aRecordIsOneLineWhateverItHolds() {
    LogRecord record = new LogRecord(Level.INFO, "a\nb\033[0m é");
    record.setInstant(Instant.parse("2030-01-02T03:04:05Z"));

    assertThat(new LogLineFormatter().format(record))
        .isEqualTo("2030-01-02T03:04:05.000Z notice  a\\x0ab\\x1b[0m é\n");
  }

  @Test
  void aStackTraceIsIndentedBelowItsRecord() {
    LogRecord record = new LogRecord(Level.SEVERE, "failed");
    record.setThrown(new IllegalStateException("first\nsecond"));

    List<String> lines = new LogLineFormatter().format(record).lines().toList();

    assertThat(lines.getFirst()).endsWith("ERROR   failed");
    assertThat(lines.subList(1, lines.size()))
        .startsWith("    java.lang.IllegalStateException: first", "    second")
        .allMatch(line -> line.startsWith("    "));
  }
}
