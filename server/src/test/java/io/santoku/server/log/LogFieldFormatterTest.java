package io.santoku.server.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LogFieldFormatterTest {
  @Test
  void jsonIsOneLineThatGivesBackWhatWasLogged() {
    String hostile = "\"}\r\n{\"level\":\"error\"} \\ \0\033[0m\u0085\u2028 é😀";
    LogRecord record = record(Level.SEVERE, hostile);
    record.setThrown(new IllegalStateException(hostile));

    String line = LogFieldFormatter.json().format(record);

    assertThat(line).matches("[^\\p{Cc}\\p{Zl}]+\n");
    JsonNode fields = new JsonMapper().readTree(line);
    assertThat(fields.path("timestamp").asString()).isEqualTo("2030-01-02T03:04:05.000Z");
    assertThat(fields.path("level").asString()).isEqualTo("error");
    assertThat(fields.path("message").asString()).isEqualTo(hostile);
    assertThat(fields.path("stack_trace").asString())
        .startsWith("java.lang.IllegalStateException: " + hostile + "\n\tat ");
  }

  @Test
  void logfmtQuotesAllButPlainWords() {
    String start = "timestamp=2030-01-02T03:04:05.000Z level=notice message=";

    assertThat(logfmt("Stopped")).isEqualTo(start + "Stopped\n");
    assertThat(logfmt("")).isEqualTo(start + "\"\"\n");
    assertThat(logfmt("a\" level=error\n")).isEqualTo(start + "\"a\\\" level=error\\n\"\n");
  }

  private static String logfmt(String message) {
    return LogFieldFormatter.logfmt().format(record(Level.INFO, message));
  }

  private static LogRecord record(Level level, String message) {
    var record = new LogRecord(level, message);
    record.setInstant(Instant.parse("2030-01-02T03:04:05Z"));
    return record;
  }
}
