package io.santoku.wire.tarantool;

import static io.santoku.wire.tarantool.IprotoSocket.CALL_16;
import static io.santoku.wire.tarantool.IprotoSocket.DELETE;
import static io.santoku.wire.tarantool.IprotoSocket.EVAL;
import static io.santoku.wire.tarantool.IprotoSocket.INSERT;
import static io.santoku.wire.tarantool.IprotoSocket.PING;
import static io.santoku.wire.tarantool.IprotoSocket.REPLACE;
import static io.santoku.wire.tarantool.IprotoSocket.SELECT;
import static io.santoku.wire.tarantool.IprotoSocket.UPDATE;
import static io.santoku.wire.tarantool.IprotoSocket.UPSERT;
import static io.santoku.wire.tarantool.IprotoSocket.evaluating;
import static io.santoku.wire.tarantool.IprotoSocket.packet;
import static io.santoku.wire.tarantool.IprotoSocket.selection;
import static io.santoku.wire.tarantool.IprotoSocket.storing;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.tuple.Messages;
import io.santoku.wire.Eventually;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProtocolTest {
  private static final int KV = 512;
  private static final String APP =
      AppServer.OPEN_TO_GUEST
          + """
          box.schema.space.create('kv'):create_index('primary')
          gate = require('fiber').channel(1)
          function echo(...) return ... end
          """;

  @TempDir Path directory;
  private AppServer server;
  private IprotoSocket client;

  @BeforeEach
  void start() throws IOException {
    server = new AppServer(directory, APP, "tarantool-max-packet-size 1mb");
    client = server.connect();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void greetsWithAFreshSaltAndLaysRepliesOutAsTarantoolDoes() {
    assertThat(client.greeting())
        .matches("Tarantool 2\\.6\\.0 \\(Binary\\) [0-9a-f-]{36} *\n[A-Za-z0-9+/]{43}= *\n")
        .isNotEqualTo(server.connect().greeting());
    client.sendRaw(packet(Map.of(0, PING, 1, 7), new byte[0]));
    assertThat(HexFormat.of().formatHex(client.readBytes(29)))
        .matches("ce00000018" + "8300ce00000000" + "01cf0000000000000007" + "05ce.{8}" + "80");
  }

  @Test
  void runsEveryDataRequest() {
    assertThat(client.insert(KV, 1, "a").shown()).isEqualTo("[[1, a]]");
    assertThat(client.ask(REPLACE, storing(KV, 1, 5)).shown()).isEqualTo("[[1, 5]]");
    List<?> increment = List.of(List.of("+", 1, 10));
    assertThat(client.ask(UPDATE, Map.of(0x10, KV, 0x20, List.of(1), 0x21, increment)).shown())
        .isEqualTo("[[1, 15]]");
    assertThat(client.ask(UPSERT, Map.of(0x10, KV, 0x21, List.of(1, 0), 0x28, increment)).data())
        .isEmpty();
    assertThat(client.ask(DELETE, Map.of(0x10, KV, 0x20, List.of(1))).shown())
        .isEqualTo("[[1, 25]]");
    assertThat(client.select(KV).data()).isEmpty();
    assertThat(client.select(999).shown()).isEqualTo("36: Space '999' does not exist");
  }

  @Test
  void aFailureAmongPipelinedWritesLeavesTheOthers() {
    client.eval("box.space.kv:create_index('second', {parts = {2, 'unsigned'}})").data();
    client.sendRaw(
        client.next(INSERT, storing(KV, 1, 1)),
        client.next(INSERT, storing(KV, 2, 1)),
        client.next(INSERT, storing(KV, 3, 3)));
    assertThat(List.of(client.read().code(), client.read().code(), client.read().code()))
        .containsExactly(-1, 3, -1);
    assertThat(client.select(KV).shown()).isEqualTo("[[1, 1], [3, 3]]");
  }

  @Test
  void theOldCallMakesTuplesOfResults() {
    Function<List<?>, String> echo =
        arguments -> client.ask(CALL_16, Map.of(0x22, "echo", 0x21, arguments)).shown();
    assertThat(echo.apply(List.of(1, List.of(2)))).isEqualTo("[[1], [2]]");
    assertThat(echo.apply(List.of(List.of(1, 2)))).isEqualTo("[[1, 2]]");
    assertThat(echo.apply(List.of(List.of(List.of(1), 2)))).isEqualTo("[[1], [2]]");
    assertThat(client.call("echo", 1, List.of(2)).shown()).isEqualTo("[1, [2]]");
  }

  @Test
  void requestsStartInOrderAndEndInAny() {
    client.sendRaw(
        client.next(EVAL, evaluating("box.space.kv:insert{1} return gate:get()")),
        client.next(SELECT, selection(KV, 0, 0, List.of(), 0, 10)));
    assertThat(client.read())
        .returns(2L, IprotoSocket.Answer::sync)
        .returns("[[1]]", IprotoSocket.Answer::shown);
    server.connect().eval("gate:put('go')").data();
    assertThat(client.read())
        .returns(1L, IprotoSocket.Answer::sync)
        .returns("[go]", IprotoSocket.Answer::shown);
  }

  @Test
  void onlySoManyCallsOfOneClientAreInFlight() {
    IprotoSocket other = server.connect();
    other.eval("waiting = 0").data();
    for (int i = 0; i < 1000; i++) {
      client.sendRaw(client.next(EVAL, evaluating("waiting = waiting + 1 gate:get()")));
    }
    Eventually.eventually(
        () -> assertThat(other.eval("return waiting").shown()).isEqualTo("[768]"));
    other.eval("gate:close()").data();
    assertThat(Stream.generate(client::read).limit(1000).map(IprotoSocket.Answer::sync).distinct())
        .hasSize(1000);
  }

  @Test
  void aWriteRunsTriggers() {
    client
        .eval(
            "box.space.kv:before_replace(function(_, new) return box.tuple.new{new[1], 'seen'} end)")
        .data();
    assertThat(client.insert(KV, 1).shown()).isEqualTo("[[1, seen]]");
  }

  @Test
  void refusesARequestMadeForAnotherSchema() {
    long before = client.ask(PING, Map.of()).schemaVersion();
    long after = client.eval("box.schema.space.create('other')").schemaVersion();
    client.sendRaw(packet(Map.of(0, INSERT, 5, before), Messages.encode(storing(KV, 1))));
    assertThat(client.read().shown())
        .isEqualTo("109: Wrong schema version, current: %d, in request: %d", after, before);
    client.sendRaw(packet(Map.of(0, INSERT, 5, after), Messages.encode(storing(KV, 1))));
    assertThat(client.read().shown()).isEqualTo("[[1]]");
  }

  @Test
  void saysWhatItLacks() {
    assertThat(client.ask(73, Map.of(0x54, 6, 0x55, List.of(0, 1, 2))).body().get(0x55L))
        .isEqualTo(List.of());
    assertThat(client.ask(66, Map.of()).error()).contains("replication");
    assertThat(client.ask(99, Map.of()).shown()).isEqualTo("48: Unknown request type 99");
    client.sendRaw(packet(Map.of(0, INSERT, 0x0A, 1), Messages.encode(storing(KV, 1))));
    assertThat(client.read().error()).contains("streams");
    assertThat(client.select(KV).data()).isEmpty();
  }

  @Test
  void badMessagePackGetsAnError() throws IOException {
    String start = "8210cd020021";
    for (String tuple :
        List.of("92", "9201c1", "ddffffffff", "9201d9ff", "9201d40200", "01", "910100")) {
      assertThat(client.ask(INSERT, HexFormat.of().parseHex(start + tuple)).shown())
          .isEqualTo("20: Invalid MsgPack - packet body");
    }
    assertThat(
            client
                .ask(INSERT, HexFormat.of().parseHex(start + "9201" + "91".repeat(500_000) + "01"))
                .error())
        .contains("nested more than 128 deep");
    assertThat(client.ask(INSERT, Map.of(0x10, KV)).shown())
        .isEqualTo("69: Missing mandatory field 'tuple' in request");
    client.sendRaw(new byte[] {1, (byte) 0x90});
    assertThat(client.read().error()).isEqualTo("Invalid MsgPack - packet header");
    client.sendRaw(new byte[] {(byte) 0xA1});
    assertThat(client.read().error()).isEqualTo("Invalid MsgPack - packet length");
    assertThat(client.hasEnded()).isTrue();
    assertThat(server.connect().select(KV).data()).isEmpty();
  }

  @Test
  void everyDamagedRequestIsAnswered() {
    var random = new Random(1);
    List<?> operations =
        List.of(List.of("+", 1, 1), List.of(":", 2, 1, 1, "x"), List.of("=", "[4].a", 1.5));
    List<?> tuple = List.of(1, 2, "text", Map.of("a", new BigDecimal("1.5")), UUID.randomUUID());
    for (int i = 0; i < 5000; i++) {
      byte[] body =
          Messages.encode(
              new TreeMap<>(
                  Map.of(
                      0x10,
                      KV,
                      0x12,
                      1,
                      0x20,
                      List.of(1),
                      0x21,
                      i % 2 == 0 ? tuple : operations,
                      0x28,
                      operations)));
      body[5 + random.nextInt(body.length - 5)] = (byte) random.nextInt();
      int type = List.of(SELECT, REPLACE, UPDATE, UPSERT, DELETE).get(random.nextInt(5));
      assertThat(client.ask(type, body).sync()).isEqualTo(i + 1);
    }
  }

  @Test
  void boundsPacketsAndSelections() throws IOException {
    for (int key = 0; key < 3; key++) {
      client.insert(KV, key, "x".repeat(400_000)).data();
    }
    assertThat(client.select(KV).error()).contains("tarantool-max-packet-size");
    assertThat(client.ask(SELECT, selection(KV, 0, 0, List.of(), 0, 2)).data()).hasSize(2);
    client.sendRaw(HexFormat.of().parseHex("ce00200000"));
    assertThat(client.read().error()).contains("too big packet size");
    assertThat(client.hasEnded()).isTrue();
  }

  @Test
  void tellsAClientWhyItIsTurnedAway() throws IOException {
    server.connectRedis().query("CONFIG", "SET", "maxclients", 2);
    IprotoSocket refused = server.connect();
    assertThat(refused.read().error()).isEqualTo("Too many open connections");
    assertThat(refused.hasEnded()).isTrue();
  }

  @Test
  void heedsMaxmemoryAndPauses() {
    RespClient redis = server.connectRedis();
    client.insert(KV, 1).data();
    redis.query("CONFIG", "SET", "maxmemory", 1);
    assertThat(client.insert(KV, 2).code()).isEqualTo(2);
    assertThat(client.ask(DELETE, Map.of(0x10, KV, 0x20, List.of(1))).shown()).isEqualTo("[[1]]");
    redis.query("CONFIG", "SET", "maxmemory", 0);

    redis.query("CLIENT", "PAUSE", 60_000, "WRITE");
    client.sendRaw(client.next(INSERT, storing(KV, 3)));
    assertThat(server.connect().select(KV).data()).isEmpty();
    redis.query("CLIENT", "UNPAUSE");
    assertThat(client.read().shown()).isEqualTo("[[3]]");
  }
}
