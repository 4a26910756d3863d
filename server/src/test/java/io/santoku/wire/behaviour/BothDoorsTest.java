package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.Info;
import io.santoku.wire.ManualClock;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Memcached's and Redis's clients on one keyspace.
class BothDoorsTest {
  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.startWithMemcached(clock);
  private final MemcachedSocket cache = server.connectMemcached();
  private final RespClient redis = server.connect();

  @Test
  void eitherReadsWhatTheOtherWrote() {
    cache.call("set n 5 100 2", "10");
    assertThat(redis.query("INCR", "n").asLong()).isEqualTo(11);
    assertThat(redis.query("TTL", "n").asLong()).isEqualTo(100);
    assertThat(cache.converse("decr n 2", "mg n f")).containsExactly("9", "HD f5");
    assertThat(redis.query("GET", "n").text()).isEqualTo("9");

    redis.call("SET", "n", "v");
    assertThat(cache.converse("mg n f t v")).containsExactly("VA 1 f0 t-1", "v");
  }

  @Test
  void aWriteThroughEitherSpoilsTheOthersComparison() {
    String token = tokenOf(cache.call("ms k 1 c", "v"));
    redis.call("SET", "k", "v");
    assertThat(cache.call("cas k 0 0 1 " + token, "w")).isEqualTo("EXISTS");

    redis.call("WATCH", "k");
    cache.call("append k 0 0 1", "w");
    redis.call("MULTI");
    assertThat(redis.query("EXEC").isNull()).isTrue();
  }

  @Test
  void anotherTypeIsAMissThatOnlySetAndDeleteChange() {
    redis.call("RPUSH", "k", "job");
    redis.call("RPUSH", "other", "job");

    assertThat(
            cache.converse(
                "get k",
                "mg k N30",
                "touch k 1",
                "incr k 1",
                "ma k N0",
                "md k I",
                "add k 0 0 1",
                "v",
                "replace k 0 0 1",
                "v",
                "append k 0 0 1",
                "v",
                "cas k 0 0 1 1",
                "v"))
        .containsExactly(
            "END",
            "EN",
            "NOT_FOUND",
            "NOT_FOUND",
            "NS",
            "NF",
            "NOT_STORED",
            "NOT_STORED",
            "NOT_STORED",
            "NOT_FOUND");
    assertThat(redis.query("LRANGE", "k", 0, -1).texts()).containsExactly("job");

    assertThat(cache.converse("set k 0 0 1", "v", "delete other"))
        .containsExactly("STORED", "DELETED");
    assertThat(redis.query("GET", "k").text()).isEqualTo("v");
  }

  @Test
  void theDoorUsesAndFlushesOnlyItsOwnDatabase() {
    try (var apart = ServerUnderTest.startWithMemcached(clock, "memcached-db 3")) {
      MemcachedSocket client = apart.connectMemcached();
      RespClient operator = apart.connect();
      operator.call("SET", "kept", "v");
      operator.call("SELECT", 3);
      operator.call("SADD", "set", "v");
      assertThat(client.converse("mg kept", "ms k 1", "v")).containsExactly("EN", "HD");
      assertThat(operator.query("DBSIZE").asLong()).isEqualTo(2);

      assertThat(client.call("flush_all")).isEqualTo("OK");
      assertThat(Info.of(operator).fields()).containsKey("db0").doesNotContainKey("db3");
    }
    assertThatThrownBy(() -> ServerUnderTest.start("memcached-db 16"))
        .hasMessageContaining("memcached-db");
  }

  @Test
  void flagsSurviveARestartAndTokensDoNotComeBack(@TempDir Path directory) {
    String token;
    try (var first = ServerUnderTest.startWithMemcached(clock, "dir " + directory)) {
      token = tokenOf(first.connectMemcached().call("ms k 1 F77 T100 c", "v"));
    }
    try (var second = ServerUnderTest.startWithMemcached(clock, "dir " + directory, "port 0")) {
      MemcachedSocket client = second.connectMemcached();
      assertThat(client.converse("mg k f t v")).containsExactly("VA 1 f77 t100", "v");
      assertThat(Long.parseLong(tokenOf(client.call("mg k c"))))
          .isGreaterThan(Long.parseLong(token));
      assertThat(client.call("cas k 0 0 1 " + token, "w")).isEqualTo("EXISTS");
    }
  }

  @Test
  void subscribersAndTrackersHearOfMemcachedWrites() {
    redis.call("CONFIG", "SET", "notify-keyspace-events", "KA");
    RespClient subscriber = server.connect();
    subscriber.call("SUBSCRIBE", "__keyspace@0__:k");
    redis.resp3().call("CLIENT", "TRACKING", "ON");
    redis.call("GET", "k");

    cache.converse("set k 0 10 1", "1", "incr k 1", "gets k", "touch k 0", "delete k");

    assertThat(subscriber.read(5))
        .extracting(message -> message.get(2).text())
        .containsExactly("set", "expire", "incrby", "persist", "del");
    assertThat(redis.read().get(1).texts()).containsExactly("k");
  }

  @Test
  void aPauseHoldsWritesAndTheDelayedFlushBack() {
    cache.converse("set n 0 0 1", "1", "flush_all 10");
    redis.call("CLIENT", "PAUSE", 60_000, "WRITE");
    clock.advance(Duration.ofSeconds(11));

    cache.send("add new 0 0 1\r\nv\r\n");
    assertThat(cache.staysSilent()).isTrue();
    assertThat(server.connectMemcached().call("mg n")).isEqualTo("HD");

    redis.call("CLIENT", "UNPAUSE");
    assertThat(cache.readLine()).isEqualTo("STORED");
    assertThat(cache.stats("stats")).containsEntry("cmd_set", "2");
    eventually(() -> assertThat(cache.call("mg n")).isEqualTo("EN"));
  }

  @Test
  void operatorsSeeAndKillMemcachedClientsButCannotSendThemPushes() {
    cache.call("mn");
    String line =
        redis
            .query("CLIENT", "LIST")
            .text()
            .lines()
            .filter(each -> each.contains(" lib-name=memcached "))
            .findFirst()
            .orElseThrow();
    String id = line.substring("id=".length(), line.indexOf(' '));

    assertThat(redis.query("CLIENT", "TRACKING", "ON", "REDIRECT", id).isError()).isTrue();
    assertThat(redis.query("CLIENT", "KILL", "ID", id).asLong()).isOne();
    assertThat(cache.isClosedNext()).isTrue();
  }

  @Test
  void aFullServerRefusesOrEvictsAsItsPolicySays() {
    String value = "v".repeat(100_000);
    for (int i = 0; i < 30; i++) {
      cache.call("ms k" + i + " " + value.length(), value);
    }
    redis.call("CONFIG", "SET", "maxmemory", "2mb");
    String full = "SERVER_ERROR out of memory storing object";

    assertThat(cache.converse("set k0 0 0 1", "v", "mg k0", "mg k1 N30", "mg new N30"))
        .containsExactly(full, "EN", "HD", full);

    redis.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    assertThat(cache.call("set k0 0 0 1", "v")).isEqualTo("STORED");
    assertThat(cache.stats("stats"))
        .containsEntry("store_no_memory", "2")
        .doesNotContainEntry("evictions", "0");
  }

  @Test
  void incrementsThatWaitForLocksCountOnce() {
    int rounds = 2000;
    cache.call("set n 0 0 1", "0");
    String slowIncrement = "redis.call('INCR', 'n') for i = 1, 20000 do end";
    for (int i = 0; i < rounds; i++) {
      redis.send("EVAL", slowIncrement, 0);
      cache.send("incr n 1 noreply\r\n");
    }
    redis.read(rounds);

    assertThat(cache.call("incr n 0")).isEqualTo(Integer.toString(2 * rounds));
    assertThat(cache.stats("stats")).containsEntry("incr_hits", Integer.toString(rounds + 1));
  }

  private static String tokenOf(String reply) {
    return reply.substring("HD c".length());
  }
}
