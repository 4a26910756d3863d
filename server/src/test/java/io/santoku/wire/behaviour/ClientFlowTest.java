package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Pausing, unblocking and silencing clients.
class ClientFlowTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient operator = server.connect();
  private final RespClient client = server.connect();

  @ParameterizedTest
  @ValueSource(strings = {"SET k v", "PUBLISH c m"})
  void aPauseOfWritesHoldsThemAndServesReads(String write) {
    operator.call("CLIENT", "PAUSE", 600_000, "WRITE");

    client.sendRaw(write + "\r\nECHO next\r\n");
    awaitBlocked();
    assertThat(operator.query("GET", "k").isNull()).isTrue();

    operator.call("CLIENT", "UNPAUSE");
    assertThat(client.read().isError()).isFalse();
    assertThat(client.read().text()).isEqualTo("next");
    assertThat(Info.of(operator).number("blocked_clients")).isZero();
  }

  @Test
  void aPauseHoldsATransactionThatWasQueuedBeforeIt() {
    client.call("MULTI");
    client.call("INCR", "n");
    operator.call("CLIENT", "PAUSE", 600_000, "WRITE");
    operator.call("CLIENT", "PAUSE", 1, "WRITE");

    client.send("EXEC");
    awaitBlocked();
    assertThat(client.staysSilentFor(Duration.ofMillis(50))).isTrue();

    operator.call("CLIENT", "UNPAUSE");
    assertThat(client.read().wire()).isEqualTo("*1\r\n:1\r\n");
  }

  @Test
  void duringAPauseExpiredKeysAreHiddenButNotDeleted() {
    operator.sendRaw("MULTI\r\nSET k v PX 1\r\nCLIENT PAUSE 600000 WRITE\r\nEXEC\r\n");
    operator.read(4);

    eventually(() -> assertThat(client.query("GET", "k").isNull()).isTrue());
    assertThat(client.staysSilentFor(Duration.ofMillis(100))).isTrue();
    assertThat(Info.of(operator).number("expired_keys")).isZero();

    operator.call("CLIENT", "UNPAUSE");
    eventually(() -> assertThat(Info.of(operator).number("expired_keys")).isOne());
  }

  @Test
  void aPauseOfEverythingHoldsReadsTooAndEndsByItself() {
    operator.call("CLIENT", "PAUSE", 200);
    assertThat(client.call("PING")).isEqualTo("+PONG\r\n");

    operator.call("CLIENT", "PAUSE", 600_000);
    client.send("PING");
    assertThat(client.staysSilentFor(Duration.ofMillis(50))).isTrue();
  }

  @Test
  void aWaitEndsAtItsTimeoutOrWhenUnblocked() {
    long id = client.query("CLIENT", "ID").asLong();
    assertThat(client.query("WAIT", 1, 10).asLong()).isZero();
    assertThat(operator.query("CLIENT", "UNBLOCK", id).asLong()).isZero();

    client.send("WAIT", 1, 0);
    awaitBlocked();
    assertThat(operator.query("CLIENT", "LIST", "ID", id).text()).contains(" flags=b ");
    assertThat(operator.query("CLIENT", "UNBLOCK", id).asLong()).isOne();
    assertThat(client.read().asLong()).isZero();

    client.send("WAIT", 1, 0);
    awaitBlocked();
    assertThat(operator.query("CLIENT", "UNBLOCK", id, "ERROR").asLong()).isOne();
    assertThat(client.read().wire())
        .isEqualTo("-UNBLOCKED client unblocked via CLIENT UNBLOCK\r\n");
  }

  @Test
  void silencedCommandsRunAndTheRepliesAroundThemAreIntact() {
    client.call("SET", "big", "x".repeat(1 << 20));

    client.sendRaw(
        """
        ECHO first
        CLIENT REPLY OFF
        INCR n
        GET big
        NOSUCH
        KEYS *
        WAIT 1 1
        CLIENT REPLY ON
        CLIENT REPLY SKIP
        INCR n
        INCR n
        """);

    assertThat(client.read(3))
        .map(Resp::wire)
        .containsExactly("$5\r\nfirst\r\n", "+OK\r\n", ":3\r\n");
  }

  private void awaitBlocked() {
    eventually(() -> assertThat(Info.of(operator).number("blocked_clients")).isOne());
  }
}
