package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.RespClient.encode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LoginTest {
  private static final Resp NO_AUTH = Resp.error("NOAUTH Authentication required.");

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start("requirepass secret");
  private final RespClient client = server.connect();

  @Test
  void onlyTheRightUserAndPasswordOpenTheData() {
    assertThat(client.call("AUTH", "guess")).startsWith("-WRONGPASS");
    assertThat(client.call("AUTH", "nobody", "secret")).startsWith("-WRONGPASS");
    assertThat(client.query("GET", "k")).isEqualTo(NO_AUTH);

    assertThat(client.query("AUTH", "default", "secret")).isEqualTo(Resp.OK);
    assertThat(Info.of(client).number("acl_access_denied_auth")).isEqualTo(2);
  }

  @Test
  void helloLogsInNamesAndSwitchesProtocolAtOnce() {
    assertThat(client.call("HELLO", 3, "AUTH", "default", "secret", "SETNAME", "shop"))
        .startsWith("%7");
    assertThat(client.query("CLIENT", "INFO").text()).contains(" name=shop ", " resp=3 ");
  }

  @Test
  void aFailedHelloChangesNothing() {
    assertThat(client.call("HELLO", 3)).startsWith("-NOAUTH");
    assertThat(client.call("HELLO", 3, "AUTH", "default", "guess", "SETNAME", "shop"))
        .startsWith("-WRONGPASS");

    client.call("AUTH", "secret");
    assertThat(client.query("CLIENT", "INFO").text()).contains(" name= ", " resp=2 ");
  }

  @Test
  void resetLogsOutAndForgetsTheRest() {
    client.call("HELLO", 3, "AUTH", "default", "secret", "SETNAME", "shop");
    client.pipeline(List.of(List.of("SELECT", 5), List.of("WATCH", "k"), List.of("MULTI")));

    assertThat(client.pipeline(List.of(List.of("RESET"), List.of("GET", "k"))))
        .containsExactly(Resp.simple("RESET"), NO_AUTH);
    client.call("AUTH", "secret");
    assertThat(client.query("CLIENT", "INFO").text())
        .contains(" name= ", " db=0 ", " multi=-1 ", " watch=0 ", " resp=2 ");
  }

  @Test
  void aNewPasswordBindsOnlyNewClients() {
    client.call("AUTH", "secret");

    assertThat(client.query("CONFIG", "SET", "requirepass", "fresh")).isEqualTo(Resp.OK);
    assertThat(client.query("DBSIZE").asLong()).isZero();
    assertThat(server.connect().call("AUTH", "secret")).startsWith("-WRONGPASS");
    assertThat(server.connect().query("AUTH", "fresh")).isEqualTo(Resp.OK);
  }

  @Test
  void requestsMustBeSmallBeforeLogin() {
    client.sendRaw("*11\r\n");
    assertThat(client.readUntilClosed()).contains("unauthenticated multibulk length");

    RespClient other = server.connect();
    other.sendRaw("*2\r\n$4\r\nAUTH\r\n$16385\r\n");
    assertThat(other.readUntilClosed()).contains("unauthenticated bulk length");
  }

  @Test
  void aLargeRequestMayFollowAuthInOnePipeline() {
    assertThat(
            client.pipeline(
                List.of(List.of("AUTH", "secret"), List.of("SET", "k", "x".repeat(2 << 20)))))
        .containsExactly(Resp.OK, Resp.OK);
  }

  @Test
  void repliesCannotPileUpBeforeLogin() {
    RespClient operator = server.connect();
    operator.call("AUTH", "secret");

    // Their errors come to 20 MB, far more than the kernel will take.
    int count = 100_000;
    client.sendRaw("HELLO\r\n".repeat(count));

    eventually(() -> assertThat(unsentBytes(operator)).isPositive());
    assertThat(Stream.generate(() -> unsentBytes(operator)).limit(500))
        .allMatch(bytes -> bytes <= 128 << 10);
    assertThat(client.read(count)).allMatch(Resp::isError);
  }

  @Test
  void requestsCannotPileUpBeforeLogin() {
    // Each earns a long error, which the client never reads.
    String requests = encode("HELLO").repeat(1 << 16);
    assertThatThrownBy(() -> Collections.nCopies(64, requests).forEach(client::sendRaw))
        .isInstanceOf(UncheckedIOException.class);

    RespClient operator = server.connect();
    operator.call("AUTH", "secret");
    assertThat(Info.of(operator).number("client_query_buffer_limit_disconnections")).isOne();
  }

  /// Of the oldest client.
  private static long unsentBytes(RespClient operator) {
    String clients = operator.query("CLIENT", "LIST").text();
    return Long.parseLong(clients.replaceFirst("(?s).*? omem=(\\d+).*", "$1"));
  }
}
