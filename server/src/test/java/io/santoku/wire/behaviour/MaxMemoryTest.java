package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Keys;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaxMemoryTest {
  private static final String VALUE = "x".repeat(1000);
  private static final String REFUSAL = "OOM command not allowed when used memory > 'maxmemory'.";
  private static final long LIMIT_BYTES = 2 << 20;

  @AutoClose
  private final ServerUnderTest server = ServerUnderTest.start("maxmemory " + LIMIT_BYTES);

  private final RespClient client = server.connect();

  @Test
  void whenFullWritesAreRefusedWhileReadsAndDeletesGoOn() {
    overfill(client);

    assertThat(client.query("SET", "k", "v")).isEqualTo(Resp.error(REFUSAL));
    assertThat(client.query("STRLEN", "big").asLong()).isEqualTo(2 * LIMIT_BYTES);
    assertThat(client.query("DEL", "big").asLong()).isOne();
    assertThat(client.query("SET", "k", "v")).isEqualTo(Resp.OK);
  }

  @Test
  void aCacheWithALimitOfItsOwnNeverPushesOutTheQueueBesideIt() {
    client.query(
        "CONFIG", "SET", "db-maxmemory", "1 200kb", "db-maxmemory-policy", "1 allkeys-s3fifo");
    client.query("RPUSH", "queue", "job");
    client.query("SELECT", 1);
    for (int i = 0; i < 3000; i++) {
      assertThat(client.query("SET", "page:" + i, VALUE)).isEqualTo(Resp.OK);
    }
    assertThat(client.query("DBSIZE").asLong()).isBetween(150L, 200L);
    assertThat(client.call("INFO", "memory"))
        .contains("maxmemory_db1:204800", "maxmemory_policy_db1:allkeys-s3fifo");
    client.query("SELECT", 0);
    assertThat(client.query("LLEN", "queue").asLong()).isOne();
  }

  @Test
  void theSettingsOfDatabasesAddUpAndCanBeTakenBack() {
    client.query("CONFIG", "SET", "db-maxmemory", "3 1kb 1 2kb");
    client.query("CONFIG", "SET", "db-maxmemory", "2 3kb 3 default");
    assertThat(client.query("CONFIG", "GET", "db-maxmemory").texts()).contains("1 2048 2 3072");
    assertThat(client.call("CONFIG", "SET", "db-maxmemory", "16 1kb"))
        .contains("there is no database 16");
    assertThat(client.call("CONFIG", "SET", "db-maxmemory", "1kb")).contains("must be pairs");
  }

  @Test
  void aWriteRefusedInMultiSpoilsTheTransaction() {
    overfill(client);

    client.call("MULTI");
    assertThat(client.query("SET", "k", "v")).isEqualTo(Resp.error(REFUSAL));
    assertThat(client.call("EXEC")).startsWith("-EXECABORT");
  }

  @Test
  void aTransactionThatNeedsNoMemoryRunsWhenFull() {
    overfill(client);

    client.pipeline(List.of(List.of("MULTI"), List.of("EXISTS", "big"), List.of("DEL", "big")));
    assertThat(client.query("EXEC").texts()).containsExactly("1", "1");
  }

  @Test
  void execIsRefusedIfMemoryRanOutAfterItsWritesWereQueued() {
    client.pipeline(List.of(List.of("MULTI"), List.of("SET", "k", "v")));
    overfill(server.connect());

    assertThat(client.query("EXEC"))
        .isEqualTo(Resp.error("EXECABORT Transaction discarded because of: " + REFUSAL));
    assertThat(client.query("EXISTS", "k").asLong()).isZero();
  }

  @Test
  void aTransactionIsNeverStoppedHalfway() {
    client.pipeline(
        List.of(
            List.of("MULTI"),
            List.of("SETRANGE", "big", 2 * LIMIT_BYTES, "x"),
            List.of("SET", "k", "v")));

    assertThat(client.query("EXEC").get(1)).isEqualTo(Resp.OK);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "allkeys-lru",
        "allkeys-s3fifo",
        "allkeys-lfu",
        "allkeys-random",
        "volatile-lru",
        "volatile-lfu",
        "volatile-random",
        "volatile-ttl"
      })
  void evictionMakesRoomForEveryWrite(String policy) {
    client.call("CONFIG", "SET", "maxmemory-policy", policy);

    Keys.fill(client, "k", 6000, VALUE, "EX", 1000);

    Info info = Info.of(client);
    assertThat(info.number("used_memory"))
        .isBetween(LIMIT_BYTES / 2, LIMIT_BYTES + LIMIT_BYTES / 10);
    eventually(() ->
        assertThat(Info.of(client).number("evicted_keys") + client.query("DBSIZE").asLong())
            .isEqualTo(6000));
  }

  @Test
  void aVolatilePolicySparesKeysWithoutADeadline() {
    client.call("CONFIG", "SET", "maxmemory-policy", "volatile-lru");
    overfill(client);

    assertThat(client.query("SET", "k", "v")).isEqualTo(Resp.error(REFUSAL));
    assertThat(client.query("EXISTS", "big").asLong()).isOne();
  }

  private static void overfill(RespClient writer) {
    assertThat(writer.query("SET", "big", new byte[2 * (int) LIMIT_BYTES])).isEqualTo(Resp.OK);
  }
}
