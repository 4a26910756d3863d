package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.santoku.wire.Info;
import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AdministrationTest {
  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start(clock);
  private final RespClient client = server.connect();

  @Test
  void clientListShowsWhatOthersAreDoing() {
    RespClient other = server.connect();
    long id = other.query("CLIENT", "ID").asLong();
    other.pipeline(
        List.of(
            List.of("CLIENT", "SETNAME", "shop"),
            List.of("SELECT", 2),
            List.of("MULTI"),
            List.of("GET", "k")));

    assertThat(client.query("CLIENT", "LIST").text()).hasLineCount(2);
    assertThat(client.query("CLIENT", "LIST", "ID", id).text())
        .hasLineCount(1)
        .contains(" name=shop ", " flags=x ", " db=2 ", " multi=1 ", " cmd=get ")
        .contains(" laddr=127.0.0.1:" + server.port());
  }

  @Test
  void clientKillClosesOnlyItsVictim() {
    RespClient victim = server.connect();

    assertThat(client.query("CLIENT", "KILL", "ID", victim.query("CLIENT", "ID").asLong()).asLong())
        .isOne();
    assertThat(victim.readUntilClosed()).isEmpty();
    assertThat(client.query("PING").text()).isEqualTo("PONG");
  }

  @Test
  void aClientThatKillsItselfIsAnsweredFirst() {
    client.send("CLIENT", "KILL", "TYPE", "normal", "SKIPME", "no");

    assertThat(client.readUntilClosed()).isEqualTo(":1\r\n");
  }

  @Test
  void configSetTakesEffectWholeOrNotAtAll() {
    assertThat(client.query("CONFIG", "SET", "maxmemory", "1mb", "maxclients", 7))
        .isEqualTo(Resp.OK);
    assertThat(client.query("CONFIG", "SET", "maxmemory", "2mb", "maxclients", "many").isError())
        .isTrue();

    assertThat(client.query("CONFIG", "GET", "maxmemory").texts())
        .containsExactly("maxmemory", "1048576");
    assertThat(Info.of(client).fields())
        .contains(entry("maxmemory", "1048576"), entry("maxclients", "7"));
  }

  @Test
  void infoDescribesThisServer() {
    assertThat(Info.of(client).fields())
        .contains(
            entry("redis_version", "7.4.0"),
            entry("redis_mode", "standalone"),
            entry("tcp_port", Integer.toString(server.port())),
            entry("process_id", Long.toString(ProcessHandle.current().pid())))
        .containsKey("santoku_version");
  }

  @Test
  void infoCountsWhatClientsDid() {
    client.call("SET", "k", "x".repeat(100_000), "EX", 100);
    client.call("MGET", "k", "k", "missing");
    client.call("INCR", "k");

    Info info = Info.of(client);
    assertThat(info.fields())
        .contains(
            entry("total_connections_received", "1"),
            entry("total_commands_processed", "3"),
            entry("total_error_replies", "1"),
            entry("keyspace_hits", "2"),
            entry("keyspace_misses", "1"));
    assertThat(info.fields().get("db0")).startsWith("keys=1,expires=1,");
    assertThat(info.number("total_net_input_bytes")).isBetween(100_000L, 101_000L);
    assertThat(info.number("total_net_output_bytes")).isBetween(200_000L, 201_000L);
    assertThat(info.number("used_memory")).isBetween(100_000L, 200_000L);
  }

  @Test
  void configResetstatStartsTheCountsAgain() {
    client.call("GET", "missing");

    assertThat(client.query("CONFIG", "RESETSTAT")).isEqualTo(Resp.OK);
    assertThat(Info.of(client).number("keyspace_misses")).isZero();
  }

  @Test
  void everyCommandIsDocumented() {
    List<String> names = client.query("COMMAND", "LIST").texts();

    assertThat(names)
        .contains("get", "client|kill")
        .allSatisfy(name -> {
          Resp docs = client.query("COMMAND", "DOCS", name);
          assertThat(docs.get(0).text()).isEqualTo(name);
          assertThat(docs.get(1).get(0).text()).isEqualTo("summary");
          assertThat(docs.get(1).get(1).text()).endsWith(".");
        });
    assertThat(client.query("COMMAND", "DOCS").elements())
        .hasSize(2 * (int) client.query("COMMAND", "COUNT").asLong());
  }

  @Test
  void objectIdletimeCountsFromTheLastUse() {
    client.call("SET", "k", "v");
    clock.advance(Duration.ofMinutes(10));

    eventually(
        () -> assertThat(client.query("OBJECT", "IDLETIME", "k").asLong()).isBetween(590L, 610L));
    eventually(() -> {
      client.call("GET", "k");
      assertThat(client.query("OBJECT", "IDLETIME", "k").asLong()).isLessThan(10);
    });
  }

  @Test
  void objectFreqGrowsWithUse() {
    client.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lfu", "lfu-log-factor", 0);
    client.call("SET", "k", "v");
    long before = client.query("OBJECT", "FREQ", "k").asLong();
    client.pipeline(Collections.nCopies(20, List.of("GET", "k")));

    assertThat(client.query("OBJECT", "FREQ", "k").asLong()).isEqualTo(before + 20);
  }

  @Test
  void shutdownClosesEveryConnectionWithoutAReply() {
    RespClient other = server.connect();
    other.call("PING");

    client.send("SHUTDOWN", "NOSAVE");
    assertThat(client.readUntilClosed()).isEmpty();
    assertThat(other.readUntilClosed()).isEmpty();
  }

  @Test
  void aShutdownThatCannotSaveIsRefused() {
    assertThat(client.query("SHUTDOWN", "SAVE").isError()).isTrue();
    assertThat(server.connect().query("PING").text()).isEqualTo("PONG");
  }
}
