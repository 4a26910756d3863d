package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// Statistics, the slow log and monitors.
class ObservationTest {
  /// Comparing two of these takes many milliseconds.
  private static final String LONG_TEXT = "ab".repeat(2500);

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient operator = server.connect();
  private final RespClient client = server.connect();

  @Test
  void callsAndErrorsAreSummedOverEventLoopsUntilReset() {
    for (RespClient each : List.of(operator, client)) {
      each.sendRaw(
          "SET k v\r\nGET k\r\n".repeat(50) + "GET\r\nINCR k\r\nMULTI\r\nGET k\r\nEXEC\r\n");
      each.read(105);
    }

    assertThat(operator.query("INFO", "all").text())
        .containsPattern("cmdstat_get:calls=102,.*,rejected_calls=2,failed_calls=0")
        .containsPattern("cmdstat_incr:calls=2,.*,rejected_calls=0,failed_calls=2")
        .contains("cmdstat_set:calls=100,", "cmdstat_exec:calls=2,", "errorstat_ERR:count=4")
        .containsPattern("latency_percentiles_usec_set:p50=[0-9.]+,p99=[0-9.]+,p99.9=");
    List<Resp> buckets = operator.query("LATENCY", "HISTOGRAM", "SET").get(1).get(3).elements();
    assertThat(buckets.getLast().asLong()).isEqualTo(100);

    operator.call("CONFIG", "RESETSTAT");
    assertThat(operator.query("INFO", "all").text()).doesNotContain("_get", "errorstat_");
  }

  @Test
  void aSlowCommandAmongBriefOnesIsTheOneBlamed() {
    client.call("MSET", "a", LONG_TEXT, "b", "b" + LONG_TEXT);
    operator.call("CONFIG", "SET", "slowlog-log-slower-than", 1000, "latency-monitor-threshold", 1);

    client.sendRaw("GET x\r\nGET x\r\nLCS a b LEN\r\nGET x\r\nGET x\r\n");
    client.read(5);

    assertThat(slowCommands()).contains(List.of("LCS", "a", "b", "LEN"));
    assertThat(operator.query("LATENCY", "HISTORY", "command").elements()).isNotEmpty();
    assertThat(operator.query("LATENCY", "GRAPH", "command").text()).startsWith("command - high");
    assertThat(operator.query("LATENCY", "DOCTOR").text()).contains("command: ", "SLOWLOG GET");
    assertThat(operator.query("LATENCY", "RESET", "COMMAND", "nosuch").asLong()).isOne();
  }

  @Test
  void aThresholdOfZeroLogsEverythingAbridgedAndWithoutPasswords() {
    operator.call("CONFIG", "SET", "slowlog-log-slower-than", 0, "slowlog-entry-max-argc", 4);

    client.sendRaw(
        "GET a\r\nAUTH secret\r\nMGET a b c d\r\nECHO "
            + "x".repeat(130)
            + "\r\nMULTI\r\nGET b\r\nEXEC\r\n");
    client.read(7);

    assertThat(slowCommands())
        .startsWith(
            List.of("GET", "b"),
            List.of("MULTI"),
            List.of("ECHO", "x".repeat(128) + "... (2 more bytes)"),
            List.of("MGET", "a", "b", "... (2 more arguments)"),
            List.of("AUTH", "(redacted)"),
            List.of("GET", "a"));
  }

  @Test
  void aCommandThatWaitsIsCountedOnceAndNotForTheWait() {
    operator.call("CONFIG", "SET", "slowlog-log-slower-than", 900_000);

    client.call("WAIT", 1, 1000);

    assertThat(slowCommands()).isEmpty();
    assertThat(operator.query("INFO", "commandstats").text()).contains("cmdstat_wait:calls=1,");
  }

  @Test
  void aMonitorSeesCommandsQuotedAndWithoutSecrets() {
    operator.call("MONITOR");

    client.call("SELECT", 3);
    client.call("MULTI");
    client.call("SET", "k", "\"\\\r\n\0\u00ff");
    client.call("CONFIG", "GET", "port");
    client.call("EXEC");
    client.call("HELLO", 2, "AUTH", "user", "secret");

    assertThat(operator.read(5))
        .map(line -> line.text().replaceFirst("^\\d+\\.\\d{6} \\[3 127.0.0.1:\\d+] ", ""))
        .containsExactly(
            "\"SELECT\" \"3\"",
            "\"MULTI\"",
            "\"SET\" \"k\" \"\\\"\\\\\\r\\n\\x00\\xff\"",
            "\"EXEC\"",
            "\"HELLO\" \"2\" \"AUTH\" \"(redacted)\" \"(redacted)\"");
    assertThat(operator.call("RESET")).isEqualTo("+RESET\r\n");
    client.call("PING");
    assertThat(operator.call("PING")).isEqualTo("+PONG\r\n");
  }

  @Test
  void memoryIsAccountedForAndPurged() {
    client.call("SETRANGE", "big", 32 << 20, "x");
    List<Resp> stats = client.query("MEMORY", "STATS").elements();
    assertThat(stats.get(stats.indexOf(Resp.bulk("dataset.bytes")) + 1).asLong())
        .isGreaterThan(32 << 20);

    client.call("DEL", "big");
    client.call("MEMORY", "PURGE");

    assertThat(Info.of(client).number("allocator_resident")).isLessThan(8 << 20);
    assertThat(client.query("MEMORY", "DOCTOR").text()).startsWith("No notable");
  }

  private List<List<String>> slowCommands() {
    return operator.query("SLOWLOG", "GET", -1).elements().stream()
        .map(entry -> entry.get(3).texts())
        .toList();
  }
}
