package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class KeyHeatTest {
  private final ManualClock clock = new ManualClock();
  @AutoClose final ServerUnderTest server = ServerUnderTest.start(clock);
  private final RespClient client = server.connect();

  @Test
  void countsTheKeysOfCommandsScriptsAndTransactionsUntilItsTimeIsUp() {
    client.call("GET", "before");
    assertThat(client.query("KEYHEAT", "GET").isNull()).isTrue();
    client.call("KEYHEAT", "START", 10);

    client.call("MSET", "a", 1, "b", 2);
    client.call("EVAL", "return redis.call('GET', KEYS[1])", 1, "a");
    client.pipeline(List.of(List.of("MULTI"), List.of("MGET", "a", "b"), List.of("EXEC")));
    client.call("GET", "k".repeat(1025));
    client.call("SELECT", 1);
    client.call("GET", "a");
    clock.advance(Duration.ofSeconds(11));
    client.call("GET", "after");

    assertThat(hottest()).containsExactly("0 a 3", "0 b 2", "1 a 1");
    assertThat(client.query("KEYHEAT", "GET").field("elapsed-ms").asLong()).isEqualTo(10_000);
    assertThat(client.query("KEYHEAT", "START", 10)).isEqualTo(Resp.OK);
    assertThat(hottest()).isEmpty();
  }

  @Test
  void neitherDisturbsAMonitorNorEndsWithOne() {
    RespClient monitor = server.connect();
    monitor.call("MONITOR");
    client.call("KEYHEAT", "START", 10);
    client.call("KEYHEAT", "STOP");
    client.call("GET", "seen");
    assertThat(monitor.read().text()).endsWith("\"GET\" \"seen\"");
    assertThat(hottest()).isEmpty();

    client.call("KEYHEAT", "START", 10);
    monitor.call("RESET");
    client.call("GET", "counted");
    assertThat(hottest()).containsExactly("0 counted 1");
  }

  @Test
  void refusesBadArgumentsASecondCountAndUsersWhoMayNotReadEveryKey() {
    assertThat(client.call("KEYHEAT", "START", 601)).contains("seconds must be from 1 to 600");
    assertThat(client.call("KEYHEAT", "GET", 0)).contains("count must be from 1 to 1000");
    client.call("KEYHEAT", "START", 1);
    assertThat(client.call("KEYHEAT", "START", 1)).contains("already being counted");

    client.call("ACL", "SETUSER", "app", "on", ">pw", "+@all", "~app:*");
    client.call("AUTH", "app", "pw");
    assertThat(client.call("KEYHEAT", "GET")).contains("NOPERM");
  }

  private List<String> hottest() {
    return client.query("KEYHEAT", "GET").field("keys").elements().stream()
        .map(key -> key.get(0).asLong() + " " + key.get(1).text() + " " + key.get(2).asLong())
        .toList();
  }
}
