package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MigrateTest {
  @AutoClose private final ServerUnderTest source = ServerUnderTest.start("event-loops 1");

  @AutoClose
  private final ServerUnderTest destination = ServerUnderTest.start("requirepass sesame");

  private final RespClient here = source.connect();
  private final RespClient there = destination.connect();

  @BeforeEach
  void logIn() {
    there.call("AUTH", "sesame");
  }

  @Test
  void keysArriveWithTheirLifetimesAndLeaveUnlessCopied() {
    here.call("SET", "text", "v", "EX", 1000);
    here.call("RPUSH", "list", "a", "b");

    assertThat(migrate("text COPY")).isEqualTo("OK");
    assertThat(here.query("DBSIZE").asLong()).isEqualTo(2);
    assertThat(migrate(" REPLACE KEYS text missing list")).isEqualTo("OK");

    assertThat(migrate("text")).isEqualTo("NOKEY");
    assertThat(here.query("DBSIZE").asLong()).isZero();
    assertThat(there.query("TTL", "text").asLong()).isBetween(900L, 1000L);
    assertThat(there.query("LRANGE", "list", 0, -1).texts()).containsExactly("a", "b");
  }

  @Test
  void aKeyThatTheTargetRefusesStays() {
    here.call("MSET", "taken", "ours", "free", "ours");
    there.call("SET", "taken", "theirs");

    assertThat(migrate(" KEYS taken free"))
        .isEqualTo(
            "ERR Target instance replied with error: BUSYKEY Target key name already exists.");
    assertThat(here.call("MIGRATE", "127.0.0.1", destination.port(), "taken", 0, 5000, "REPLACE"))
        .contains("NOAUTH");

    assertThat(here.query("KEYS", "*").texts()).containsExactly("taken");
    assertThat(there.query("MGET", "taken", "free").texts()).containsExactly("theirs", "ours");
  }

  @Test
  void itTakesItsPlaceInAPipelineAndInATransaction() {
    String migrate =
        "MIGRATE 127.0.0.1 " + destination.port() + " k 0 5000 REPLACE AUTH sesame\r\n";

    here.sendRaw(
        "SET k 1\r\n"
            + migrate
            + migrate
            + "MULTI\r\nSET k 2\r\n"
            + migrate
            + "EXISTS k\r\nEXEC\r\nPING\r\n");

    assertThat(here.read(9).stream().map(Resp::wire).collect(joining()).replace("\r\n", " "))
        .isEqualTo("+OK +OK +NOKEY +OK +QUEUED +QUEUED +QUEUED *3 +OK +OK :0 +PONG ");
    assertThat(there.query("GET", "k").text()).isEqualTo("2");
  }

  @Test
  void aSilentTargetHoldsUpNeitherOtherClientsNorTheShutdown() throws IOException {
    here.call("SET", "k", "v");
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(here.call("MIGRATE", "127.0.0.1", silent.getLocalPort(), "k", 0, 20))
          .startsWith("-IOERR");
      silent.accept().close();
      assertThat(here.query("GET", "k").text()).isEqualTo("v");

      here.send("MIGRATE", "127.0.0.1", silent.getLocalPort(), "k", 0, 600_000);
      try (var _ = silent.accept()) {
        RespClient other = source.connect();
        assertThat(other.query("CLIENT", "KILL", "TYPE", "normal").asLong()).isOne();
        eventually(() -> assertThat(Info.of(other).number("connected_clients")).isOne());
        source.stop();
      }
    }
  }

  private String migrate(String keyAndOptions) {
    List<String> words = List.of(keyAndOptions.split(" "));
    var command =
        new ArrayList<Object>(
            List.of(
                "MIGRATE",
                "127.0.0.1",
                destination.port(),
                words.getFirst(),
                0,
                5000,
                "AUTH",
                "sesame"));
    command.addAll(words.subList(1, words.size()));
    return here.query(command.toArray()).text();
  }
}
