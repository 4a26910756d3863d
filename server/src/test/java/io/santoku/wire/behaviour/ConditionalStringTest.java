package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The expected replies are those of Redis 8.8, or of Valkey 9.1 for `DELIFEQ`.
class ConditionalStringTest {
  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start(clock);
  private final RespClient client = server.connect();

  @Test
  void aLockIsRenewedAndReleasedOnlyByItsHolder() {
    client.call("SET", "lock", "abc", "NX", "EX", 10);

    assertThat(client.query("SET", "lock", "x", "IFEQ", "x").isNull()).isTrue();
    assertThat(client.query("SET", "lock", "abc", "IFEQ", "abc", "EX", 20)).isEqualTo(Resp.OK);
    assertThat(client.query("DIGEST", "lock").text()).isEqualTo("78af5f94892f3950");
    assertThat(client.query("DELIFEQ", "lock", "x").asLong()).isZero();
    assertThat(client.query("DELEX", "lock", "IFDNE", "78AF5F94892F3950").asLong()).isZero();
    assertThat(client.query("TTL", "lock").asLong()).isEqualTo(20);
    assertThat(client.query("DELIFEQ", "lock", "abc").asLong()).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SET k v EX 9", "SET k v PXAT 7258118400000 GET", "SETEX k 9 v", "PSETEX k 9 v"})
  void aStringWithADeadlineIsAnnouncedAsSetAndThenExpire(String command) {
    client.call("CONFIG", "SET", "notify-keyspace-events", "KA");
    RespClient listener = server.connect();
    listener.call("SUBSCRIBE", "__keyspace@0__:k");

    client.call((Object[]) command.split(" "));
    client.call("SET", "k", "w", "KEEPTTL");
    client.call("DEL", "k");

    assertThat(listener.read(4))
        .extracting(message -> message.get(2).text())
        .containsExactly("set", "expire", "set", "del");
  }

  @Test
  void aBadDigestGetsOneReplyEvenWithGet() {
    client.call("SET", "k", "v");

    assertThat(client.query("SET", "k", "w", "IFDNE", "short", "GET"))
        .isEqualTo(Resp.error("ERR must be exactly 16 hexadecimal characters"));
    assertThat(client.query("GET", "k").text()).isEqualTo("v");
  }

  @Test
  void severalKeysAreSetTogetherOrNotAtAll() {
    assertThat(client.query("MSETEX", 2, "a", 1, "b", 2, "NX", "EX", 5).asLong()).isOne();
    assertThat(client.query("MSETEX", 2, "c", 3, "b", 3, "NX").asLong()).isZero();
    assertThat(client.query("EXISTS", "a", "b", "c").asLong()).isEqualTo(2);

    clock.advance(Duration.ofSeconds(6));

    assertThat(client.query("EXISTS", "a", "b").asLong()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "x", "2", "2147483647", "9223372036854775807"})
  void aBadCountOfKeysIsRefused(String count) {
    assertThat(client.query("MSETEX", count, "a", "b").text())
        .isIn("ERR invalid numkeys value", "ERR wrong number of key-value pairs");
    assertThat(client.query("COMMAND", "GETKEYS", "MSETEX", count, "a", "b").text())
        .isEqualTo("ERR Invalid arguments specified for command");
    assertThat(client.query("DBSIZE").asLong()).isZero();
  }

  @Test
  void aBoundedIncrementLimitsARate() {
    Object[] request = {"INCREX", "hits", "BYINT", 2, "UBOUND", 5, "EX", 10, "ENX"};

    assertThat(client.query(request).texts()).containsExactly("2", "2");
    clock.advance(Duration.ofSeconds(6));
    assertThat(client.query(request).texts()).containsExactly("4", "2");
    assertThat(client.query(request).texts()).containsExactly("4", "0");
    assertThat(client.query("INCREX", "hits", "BYINT", 2, "UBOUND", 5, "SATURATE").texts())
        .containsExactly("5", "1");
    clock.advance(Duration.ofSeconds(6));
    assertThat(client.query(request).texts()).containsExactly("2", "2");
  }
}
