package io.santoku.junit;

import static io.santoku.junit.Clients.sql;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarantool.driver.api.TarantoolClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import redis.clients.jedis.Jedis;

/// What a connection has learnt or begun in one repetition does no harm in the next.
@SantokuTest(app = "shop.lua", settings = "busy-reply-threshold 1")
class LeftoversTest {
  private static Jedis redis;
  private static TarantoolClient<?, ?> tarantool;
  private static Line tracker;
  private static Line scripter;
  private static Line memcached;
  private static String cas;

  private record Line(Socket socket, BufferedReader replies) {
    static Line to(int port) throws IOException {
      var socket = new Socket("localhost", port);
      socket.setSoTimeout(10_000);
      return new Line(
          socket, new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)));
    }

    /// Returns the first line of what comes that begins with `wanted`.
    String ask(String request, String wanted) throws IOException {
      send(request);
      String reply;
      do {
        reply = replies.readLine();
      } while (!reply.startsWith(wanted));
      return reply;
    }

    void send(String request) throws IOException {
      socket.getOutputStream().write((request + "\r\n").getBytes(US_ASCII));
    }
  }

  @BeforeAll
  static void connect(SantokuPorts ports) throws IOException {
    redis = Clients.redis(ports);
    tarantool = Clients.tarantool(ports, "app");
    tracker = Line.to(ports.redis());
    scripter = Line.to(ports.redis());
    memcached = Line.to(ports.memcached());
  }

  @AfterAll
  static void disconnect() throws Exception {
    for (var each : List.of(redis, tarantool, tracker.socket, scripter.socket, memcached.socket)) {
      each.close();
    }
  }

  @RepeatedTest(2)
  void aStatementIsPlannedForTheTableAsItIsNow(RepetitionInfo repetition) {
    boolean isFirst = repetition.getCurrentRepetition() == 1;
    sql(
        redis,
        "CREATE TABLE t (id INT PRIMARY KEY, %s INT, %s INT)"
            .formatted(isFirst ? "a" : "b", isFirst ? "b" : "a"));
    sql(redis, "INSERT INTO t (id, a, b) VALUES (1, 2, 3)");
    assertThat(
            tarantool
                .eval("return box.space.T:get(1).A, box.execute('SELECT a FROM t').rows")
                .join())
        .hasToString("[2, [[2]]]");
  }

  @RepeatedTest(2)
  void aClientsCacheIsInvalidated(RepetitionInfo repetition) throws IOException {
    if (repetition.getCurrentRepetition() == 1) {
      redis.set("cached", "old");
      tracker.ask("HELLO 3\r\nCLIENT TRACKING ON\r\nGET cached", "old");
    } else {
      assertThat(tracker.ask("PING", "invalidate")).isEqualTo("invalidate");
    }
  }

  @RepeatedTest(2)
  void aCasTokenIsNotGivenAgain() throws IOException {
    memcached.ask("set fruit 0 0 3\r\nfig", "STORED");
    String token = memcached.ask("gets fruit", "VALUE");
    assertThat(token).isNotEqualTo(cas);
    cas = token;
  }

  @RepeatedTest(2)
  void aFibersOpenTransactionIsHarmless() {
    assertThat(tarantool.eval("return box.space.goods:count()").join()).hasToString("[1]");
    tarantool
        .eval(
            "require('fiber').create(function() box.begin() box.space.goods:insert{7, 'x'} require('fiber').sleep(1000) end)")
        .join();
  }

  @RepeatedTest(2)
  void anEndlessScriptIsStopped() throws IOException {
    assertThat(redis.get("half")).isNull();
    scripter.send("EVAL \"redis.call('SET', 'half', 1) while true do end\" 0");
    while (!tracker.ask("PING", "").startsWith("-BUSY")) {}
  }
}
