package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.Main;
import io.santoku.wire.Info;
import io.santoku.wire.JavaProcess;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Short requests ask for far more memory than the server's process may use.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SmallMachineTest {
  private static final List<String> MACHINE =
      List.of("-XX:MaxRAM=128m", "-Xmx80m", "-XX:ActiveProcessorCount=2");
  private static final String MEGABYTE = "x".repeat(1 << 20);
  private static final String TOO_LARGE = "too large for 'maxmemory'";
  private static final String APPLICATION =
      """
      box.cfg{}
      box.schema.user.grant('guest', 'super')
      box.schema.space.create('s'):create_index('id')
      """;

  private final int port = ServerUnderTest.freePort();
  private final int tarantoolPort = ServerUnderTest.freePort();
  private JavaProcess server;
  private RespClient client;

  @BeforeAll
  void start(@TempDir Path home) throws IOException {
    Files.writeString(home.resolve("app.lua"), APPLICATION);
    String settings =
        "--port %d --tarantool-port %d --app app.lua --maxmemory 32mb --appendonly no"
            .formatted(port, tarantoolPort);
    server = new JavaProcess(home, MACHINE, Main.class, settings.split(" "));
    server.awaitReady();
    client = RespClient.connect(port);
  }

  @BeforeEach
  void storeAMegabyteOfEachType() {
    client.call("SET", "v1", MEGABYTE);
    client.call("SADD", "set", MEGABYTE);
    client.call("HSET", "hash", "f", MEGABYTE);
    client.call("ZADD", "zset", 1, MEGABYTE);
    client.sendRaw("RPUSH ones" + " 1".repeat(500) + "\r\n");
    assertThat(client.read().asLong()).isEqualTo(500);
  }

  @AfterEach
  void itStillServesAndHasGivenTheMemoryBack() {
    // A dropped client's socket closes a moment before its buffers are freed.
    eventually(() -> assertThat(Info.of(client).number("mem_clients_normal")).isLessThan(16 << 20));
    assertThat(client.query("GET", "v1").text()).isEqualTo(MEGABYTE);
    client.call("FLUSHALL", "SYNC");
    eventually(() -> assertThat(Info.of(client).number("used_memory")).isLessThan(16 << 20));
    assertThat(server.output().toString()).doesNotContain("ERROR");
  }

  @AfterAll
  void stop() {
    client.close();
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SRANDMEMBER set -500                      | the reply would be too long
          HRANDFIELD hash -500 WITHVALUES           | the reply would be too long
          ZRANDMEMBER zset -500                     | the reply would be too long
          SETRANGE new 536870911 x                  | too large for 'maxmemory'
          SETBIT new 4294967295 1                   | too large for 'maxmemory'
          BITFIELD new SET u8 #500000000 1          | too large for 'maxmemory'
          SORT ones GET v* STORE new                | too large for 'maxmemory'
          SORT ones BY v* ALPHA                     | clients' buffers may take half
          LCS v1 v1                                 | exceeds proto-max-bulk-len
          ZUNION 2147483647 zset                    | syntax error
          HGETEX hash FIELDS 2147483647 f           | wrong number of arguments
          XAUTOCLAIM s g c 0 0 COUNT 1000000000000000000 | COUNT must be > 0
          """)
  void aCommandIsRefused(String command, String error) {
    assertRefused(client.query((Object[]) command.split(" ")), error);
    assertThat(client.query("EXISTS", "new").asLong()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          for i = 1, 500 do redis.call('COPY', 'v1', i) end | too large for 'maxmemory'
          redis.call('RPUSH', 'new', unpack(times500(v1)))  | too large for 'maxmemory'
          redis.call('MGET', unpack(times500('v1')))        | clients' buffers may take half
          return times500(v1)                               | clients' buffers may take half
          """)
  void aScriptIsStopped(String script, String error) {
    String prelude =
        """
        local v1 = redis.call('GET', 'v1')
        local function times500(x) local all = {} for i = 1, 500 do all[i] = x end return all end
        """;
    assertRefused(client.query("EVAL", prelude + script, 0), error);
  }

  @Test
  void aTransactionStopsGrowing() {
    client.call("MULTI");
    IntStream.range(0, 50).forEach(key -> client.call("SETRANGE", key, 10 << 20, "x"));

    List<Resp> replies = client.query("EXEC").elements();

    assertThat(replies.getFirst().asLong()).isEqualTo((10 << 20) + 1);
    assertRefused(replies.getLast(), TOO_LARGE);
    assertThat(Info.of(client).number("used_memory")).isLessThan(100 << 20);
  }

  @Test
  void aTransactionCannotKeepWithoutEndWhatItOverwrites() {
    try (var tarantool = new IprotoSocket(tarantoolPort)) {
      String overwrite = "for i = 1, 500 do box.space.s:replace{1, ('x'):rep(1e6)} end";

      assertThat(tarantool.eval("box.atomic(function() " + overwrite + " end)").error())
          .contains("maxmemory is reached");
      assertThat(tarantool.eval("return box.space.s:len()").shown()).isEqualTo("[0]");
    }
  }

  @Test
  void aCommandThatTheHeapCannotHoldIsRefused() {
    client.call("SETRANGE", "wide", 60 << 20, "x");

    assertRefused(client.query("LCS", "wide", "missing"), "the Java heap is full");
  }

  @Test
  void aReplyThatOutgrowsTheBuffersDropsItsClient() {
    var request = new ArrayList<>(Collections.nCopies(500, "v1"));
    request.addFirst("MGET");
    try (var greedy = RespClient.connect(port)) {
      greedy.send(request.toArray());

      assertThat(greedy.readUntilClosed()).isEmpty();
    }
  }

  @Test
  void aTransactionWithAScriptIsDroppedForSuchAReplyAndNotTakenForABug() {
    try (var greedy = RespClient.connect(port)) {
      greedy.call("MULTI");
      greedy.call("EVAL", "return 1", 0);
      greedy.sendRaw("MGET" + " v1".repeat(500) + "\r\n");
      greedy.read();
      long drops = Info.of(client).number("client_output_buffer_limit_disconnections");
      greedy.send("EXEC");

      assertThat(greedy.readUntilClosed()).isEmpty();
      assertThat(Info.of(client).number("client_output_buffer_limit_disconnections"))
          .isEqualTo(drops + 1);
    }
  }

  @Test
  void repliesThatWouldEachFitCannotAddUpBeyondTheBuffers() {
    long dropsBefore = drops();
    List<RespClient> idlers = Stream.generate(() -> RespClient.connect(port)).limit(10).toList();

    idlers.forEach(idler -> idler.send("SRANDMEMBER", "set", -25));

    eventually(() -> assertThat(drops() - dropsBefore).isGreaterThanOrEqualTo(7));
    idlers.forEach(RespClient::close);
  }

  private long drops() {
    return Info.of(client).number("client_output_buffer_limit_disconnections");
  }

  private static void assertRefused(Resp reply, String error) {
    assertThat(reply.isError()).isTrue();
    assertThat(reply.text()).contains(error);
  }
}
