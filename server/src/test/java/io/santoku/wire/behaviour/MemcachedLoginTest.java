package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.MemcachedSocket.Packet;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MemcachedLoginTest {
  private static final int NOT_ALLOWED = 0x20;
  private static final Packet GET = Packet.of(0x00, "", "k", "");

  @AutoClose
  private final ServerUnderTest server =
      ServerUnderTest.startWithMemcached(InstantSource.system(), "requirepass secret");

  private final MemcachedSocket client = server.connectMemcached();
  private final RespClient operator = server.connect();

  @BeforeEach
  void logTheOperatorIn() {
    operator.call("AUTH", "secret");
  }

  @Test
  void aSetLogsATextClientIn() {
    for (String request :
        List.of("get a b", "mg k v", "stats", "flush_all", "ms k 1\r\nv", "add k 0 0 1\r\nv")) {
      assertThat(client.call(request)).isEqualTo("CLIENT_ERROR unauthenticated");
    }
    assertThat(logIn("secret")).isEqualTo("CLIENT_ERROR bad authentication token format");
    assertThat(logIn("default guess")).isEqualTo("CLIENT_ERROR authentication failure");
    assertThat(operator.query("ACL", "LOG").get(0).wire()).contains("auth", "lib-name=memcached");

    assertThat(client.converse("set auth 0 0 14", "default secret", "set k 0 0 1", "v"))
        .containsExactly("STORED", "STORED");
    assertThat(operator.query("KEYS", "*").texts()).containsExactly("k");
  }

  @Test
  void saslPlainLogsABinaryClientIn() {
    assertThat(client.call(Packet.of(0x20, "", "", "")).value()).isEqualTo("PLAIN");
    assertThat(client.call(Packet.of(0x21, "", "PLAIN", "\0default\0guess")).status())
        .isEqualTo(NOT_ALLOWED);
    assertThat(client.call(Packet.of(0x21, "", "PLAIN", "\0default\0secret")).status()).isZero();
    assertThat(client.call(GET).value()).isEqualTo("Not found");

    MemcachedSocket stranger = server.connectMemcached();
    assertThat(stranger.call(GET).status()).isEqualTo(NOT_ALLOWED);
    assertThat(stranger.isClosedNext()).isTrue();
  }

  @Test
  void aLoginInTheMiddleOfAPipelineGovernsTheRest() {
    operator.call("ACL", "SETUSER", "app", "on", ">pw", "~app:*", "+get");
    client.call(Packet.of(0x21, "", "PLAIN", "\0default\0secret"));

    client.send(GET.wire() + Packet.of(0x21, "", "PLAIN", "\0app\0pw").wire() + GET.wire());

    assertThat(client.readPacket().value()).isEqualTo("Not found");
    assertThat(client.readPacket().status()).isZero();
    assertThat(client.readPacket().status()).isEqualTo(NOT_ALLOWED);
  }

  @Test
  void aLargeValueBeforeLoginEndsTheConnectionAndDeletesNothing() {
    operator.call("SET", "k", "v");

    assertThat(client.call("set k 0 0 100000")).isEqualTo("CLIENT_ERROR unauthenticated");
    assertThat(client.isClosedNext()).isTrue();
    assertThat(operator.query("GET", "k").text()).isEqualTo("v");
  }

  @Test
  void eachRequestIsJudgedAsItsRedisCommand() {
    operator.call(
        "ACL",
        "SETUSER",
        "app",
        "on",
        ">pw",
        "~app:*",
        "%R~shared:*",
        "+get",
        "+set",
        "+append",
        "+incrby");
    operator.call("SET", "shared:k", "v");
    logIn("app pw");
    String noKey = "CLIENT_ERROR No permissions to access a key";

    assertThat(client.converse("set app:k 0 0 1", "1", "append app:k 0 0 1", "0", "incr app:k 1"))
        .containsExactly("STORED", "STORED", "11");
    assertThat(client.converse("get shared:k private app:k"))
        .containsExactly("VALUE shared:k 0 1", "v", noKey);
    assertThat(
            client.converse(
                "set shared:k 0 0 1",
                "w",
                "mg shared:new N30",
                "me private",
                "mg cHJpdmF0ZQ== b v",
                "set shared:k 0 0 2000000",
                "v".repeat(2_000_000)))
        .containsExactly(noKey, noKey, noKey, noKey, noKey);
    assertThat(
            client.converse(
                "delete app:k",
                "gat 1 app:k",
                "decr app:k 1",
                "flush_all",
                "stats",
                "stats reset",
                "stats settings",
                "stats conns",
                "stats detail dump"))
        .map(line ->
            line.replaceFirst(
                "CLIENT_ERROR User app has no permissions to run the '(.*)' command", "$1"))
        .containsExactly(
            "del",
            "expire",
            "decrby",
            "flushdb",
            "info",
            "config|resetstat",
            "config|get",
            "client|list",
            "monitor");
    assertThat(operator.query("GET", "shared:k").text()).isEqualTo("v");
    assertThat(operator.query("ACL", "LOG", 100).wire()).contains("private", "flushdb");
  }

  @Test
  void aChangeToAUserAppliesAtOnce() {
    operator.call("ACL", "SETUSER", "app", "on", ">pw", "~*", "+@all");
    logIn("app pw");
    assertThat(client.call("mg k")).isEqualTo("EN");

    operator.call("ACL", "SETUSER", "app", "-get");
    assertThat(client.call("mg k")).startsWith("CLIENT_ERROR User app has no permissions");

    operator.call("ACL", "DELUSER", "app");
    assertThat(client.isClosedNext()).isTrue();
  }

  @Test
  void hidingFlushdbTurnsFlushAllOff() {
    try (var guarded =
        ServerUnderTest.startWithMemcached(
            InstantSource.system(), "rename-command flushdb hidden")) {
      assertThat(guarded.connectMemcached().call("flush_all"))
          .isEqualTo("CLIENT_ERROR flush_all not allowed");
    }
  }

  private String logIn(String credentials) {
    return client.call("set auth 0 0 " + credentials.length(), credentials);
  }
}
