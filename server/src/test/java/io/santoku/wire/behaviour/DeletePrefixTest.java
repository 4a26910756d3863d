package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Keys;
import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeletePrefixTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();
  private final RespClient other = server.connect();

  @Test
  void itDeletesKeysOfEveryTypeInTheSelectedDatabase() {
    other.call("SELECT", 1);
    other.call("SET", "p:elsewhere", "v");
    client.sendRaw(
        "MSET p: v p v q:p: v P:a v\r\nHSET p:h f v\r\nSADD p:s m\r\nZADD p:z 1 m\r\nXADD p:x * f v\r\n");
    client.read(5);
    client.pipeline(Collections.nCopies(2000, List.of("RPUSH", "p:l", "x".repeat(100))));

    assertThat(client.query("DELPREFIX", "p:").asLong()).isEqualTo(6);

    assertThat(client.query("KEYS", "*").texts()).containsExactlyInAnyOrder("p", "q:p:", "P:a");
    assertThat(other.query("DBSIZE").asLong()).isOne();
    assertThat(client.query("DELPREFIX", "p:").asLong()).isZero();
  }

  @Test
  void thePrefixIsLiteralAndNotEmpty() {
    client.call("MSET", "a*\0b", 1, "a*c", 1, "ab\0", 1);

    assertThat(client.call("DELPREFIX", "")).startsWith("-ERR").contains("FLUSHDB");
    assertThat(client.query("DELPREFIX", "a*\0").asLong()).isOne();
    assertThat(client.query("KEYS", "*").texts()).containsExactlyInAnyOrder("a*c", "ab\0");
  }

  @Test
  void anExpiredKeyIsNotCounted() {
    var clock = new ManualClock();
    try (var timed = ServerUnderTest.start(clock)) {
      RespClient caller = timed.connect();
      caller.call("SET", "p:expired", "v", "EX", 1);
      caller.call("SET", "p:live", "v", "EX", 100);
      clock.advance(Duration.ofSeconds(2));

      assertThat(caller.query("DELPREFIX", "p:").asLong()).isOne();
    }
  }

  @Test
  void everyLastingKeyGoesWhileTablesGrowAndShrink() {
    Keys.fill(client, "p:", 200_000, "v");
    var writing = CompletableFuture.runAsync(() -> Keys.fill(other, "kept:", 30_000, "v"));

    assertThat(client.query("DELPREFIX", "p:").asLong()).isEqualTo(200_000);

    writing.join();
    assertThat(client.query("DBSIZE").asLong()).isEqualTo(30_000);
  }

  @Test
  void aPauseStopsItHalfwayAndOthersAreServed() {
    int keys = 100_000;
    Keys.fill(client, "p:", keys, "v");

    client.send("DELPREFIX", "p:");
    while (other.query("DBSIZE").asLong() == keys) {}
    other.call("CLIENT", "PAUSE", 30_000, "WRITE");
    long left = other.query("DBSIZE").asLong();

    assertThat(client.staysSilentFor(Duration.ofMillis(200)) || left == 0).isTrue();
    assertThat(other.query("DBSIZE").asLong()).isEqualTo(left);
    other.call("CLIENT", "UNPAUSE");
    assertThat(client.read().asLong()).isEqualTo(keys);
  }

  @Test
  void subscribersWatchersAndTrackersAreTold() {
    RespClient subscriber = server.connect();
    RespClient tracker = server.connect().resp3();
    client.call("SET", "p:k", "v");
    client.call("CONFIG", "SET", "notify-keyspace-events", "Eg");
    subscriber.call("SUBSCRIBE", "__keyevent@0__:del");
    tracker.call("CLIENT", "TRACKING", "ON");
    tracker.call("GET", "p:k");
    other.call("WATCH", "p:k");

    client.call("DELPREFIX", "p:");

    assertThat(subscriber.read().get(2).text()).isEqualTo("p:k");
    assertThat(tracker.read().get(1).texts()).containsExactly("p:k");
    other.call("MULTI");
    assertThat(other.query("EXEC").isNull()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MULTI\r\nDELPREFIX p:\r\nEXEC\r\n",
        "PING\r\nPING\r\nEVAL \"return {redis.call('DELPREFIX', 'p:')}\" 0\r\n"
      })
  void itIsAtomicInATransactionOrScript(String requests) {
    Keys.fill(client, "p:", 20_000, "v");

    client.sendRaw(requests);

    for (long size = -1; size != 0; ) {
      size = other.query("DBSIZE").asLong();
      assertThat(size).isIn(0L, 20_000L);
    }
    assertThat(client.read(3).getLast().get(0).asLong()).isEqualTo(20_000);
  }

  @Test
  void theKeysStayGoneAfterARestart(@TempDir Path directory) {
    String[] settings = {"dir " + directory, "save "};
    try (var first = ServerUnderTest.start(settings)) {
      RespClient writer = first.connect();
      Keys.fill(writer, "p:", 5000, "v");
      writer.call("SET", "kept", "v");
      writer.call("DELPREFIX", "p:");
    }
    try (var second = ServerUnderTest.start(settings)) {
      assertThat(second.connect().query("KEYS", "*").texts()).containsExactly("kept");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "~*, app, true",
    "~app:*, app:, true",
    "~app:*, app:old:, true",
    "%W~app:*, app:, true",
    "~t?:*:tmp*, t1:a:tmp, true",
    "~other ~app:**, app:, true",
    "~app:*, app, false",
    "%R~app:*, app:, false",
    "~app:, app:, false",
    "~app:?, app:1, false",
    "~app:*:tmp, app:1:tmp, false",
    "~app:\\*, app:*, false",
    "~app:[*, app:*, false",
    "resetkeys, app:, false",
    "~* -@dangerous, app:, false",
    "~a (~app:* +get), app:, false",
    "~a (~app:* +delprefix), app:, true"
  })
  void theUsersPatternsMustCoverThePrefix(String rules, String prefix, boolean isAllowed) {
    other.sendRaw("ACL SETUSER u on nopass +@all " + rules + "\r\n");
    assertThat(other.read()).isEqualTo(Resp.OK);
    client.call("AUTH", "u", "any");

    other.call("SET", prefix + "k", "v");
    assertThat(client.call("DELPREFIX", prefix)).startsWith(isAllowed ? ":1" : "-NOPERM");
    other.call("SET", prefix + "k", "v");
    assertThat(client.call("EVAL", "return redis.call('DELPREFIX', ARGV[1])", 0, prefix))
        .startsWith(isAllowed ? ":1" : "-");
    assertThat(other.query("DBSIZE").asLong()).isEqualTo(isAllowed ? 0 : 1);
  }

  @Test
  void itsCategoriesAreThoseOfAFlush() {
    assertThat(client.query("COMMAND", "INFO", "delprefix").get(0).get(6).texts())
        .containsExactlyInAnyOrder("@keyspace", "@write", "@slow", "@dangerous");
  }
}
