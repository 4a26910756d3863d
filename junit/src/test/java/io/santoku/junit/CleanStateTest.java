package io.santoku.junit;

import static io.santoku.junit.Clients.sql;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarantool.driver.api.TarantoolClient;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/// Each test finds nothing of the mess that it then leaves for its next repetition. The clients
/// stay connected throughout.
@SantokuTest(
    app = "shop.lua",
    settings = {"maxmemory 64mb", "user reader on >secret ~* +get"})
class CleanStateTest {
  private static final String LIBRARY =
      "#!lua name=tools\nredis.register_function('one', function() return 1 end)";

  private static Jedis redis;
  private static TarantoolClient<?, ?> tarantool;
  private static long clientId;

  @BeforeAll
  static void connect(SantokuPorts ports) {
    redis = Clients.redis(ports);
    clientId = redis.clientId();
    redis.configSet("notify-keyspace-events", "Kg");
    redis.aclSetUser("fixture", "on");
    tarantool = Clients.tarantool(ports, "app");
  }

  @AfterAll
  static void disconnect() throws Exception {
    assertThat(redis.clientId()).isEqualTo(clientId);
    redis.close();
    tarantool.close();
  }

  @RepeatedTest(2)
  void keysAreThoseOfTheApplication() {
    assertThat(redis.keys("*")).containsExactly("motto");
    assertThat(redis.get("motto")).isEqualTo("sharp");
    redis.select(9);
    assertThat(redis.dbSize()).isZero();

    redis.rpush("queue", "job");
    redis.select(0);
    redis.mset("motto", "blunt", "other", "key");
    redis.clientPause(3_600_000, ClientPauseMode.WRITE);
  }

  @RepeatedTest(2)
  void scriptsAndFunctionsAreGone() {
    assertThat(redis.scriptExists("e0e1f9fabfc9d4800c877a703b823ac0578ff8db")).isFalse();
    assertThat(redis.functionList()).isEmpty();

    assertThat(redis.scriptLoad("return 1")).isEqualTo("e0e1f9fabfc9d4800c877a703b823ac0578ff8db");
    redis.functionLoad(LIBRARY);
    assertThat(redis.fcall("one", List.of(), List.of())).isEqualTo(1L);
  }

  @RepeatedTest(2)
  void settingsAndUsersAreAsBeforeAllLeftThem() {
    assertThat(redis.configGet("maxmemory")).containsValue(String.valueOf(64 << 20));
    assertThat(redis.configGet("notify-keyspace-events")).containsValue("gK");
    assertThat(redis.aclUsers()).contains("app", "fixture", "reader").doesNotContain("new", "lua");
    assertThat(redis.aclGetUser("default").getFlags()).contains("nopass");

    lua("box.schema.user.create('lua') box.schema.user.revoke('app', 'super')");
    redis.aclSetUser("new", "on");
    redis.aclDelUser("reader");
    redis.configSet("maxmemory", "1", "notify-keyspace-events", "", "requirepass", "locked");
  }

  @RepeatedTest(3)
  void spacesAreAsTheApplicationLeftThem() {
    assertThat(lua("return box.space.goods:select(), box.space.carts:select()"))
        .hasToString("[[[1, knife]], [[1, empty]]]");
    assertThat(lua("return box.space.notes == nil, box.space.goods.index.name == nil"))
        .hasToString("[true, true]");
    assertThat(lua("return box.space.goods:insert{nil, 'stone'}[1]")).hasToString("[2]");
    assertThat(lua("return box.space.carts:get(2)[2]")).hasToString("[stone]");

    lua(
        """
        box.space.goods:delete(1)
        box.space.goods:create_index('name', {parts = {2, 'string'}})
        box.space.carts:drop()
        box.schema.space.create('notes', {temporary = true}):create_index('id')
        box.schema.space.create('locked'):create_index('id')
        box.space.locked:insert{1} -- Its id is used again, and its trigger must not be.
        box.space.locked:on_replace(function() error('locked') end)
        """);
  }

  @RepeatedTest(2)
  void tablesOverKeysAreGoneWithTheirRules() {
    redis.hset("user:1", "age", "old");
    redis.del("user:1");

    redis.hset("user:2", "age", "31");
    sql(redis, "CREATE TABLE users (id INT PRIMARY KEY, age INT) OVER KEYS 'user:*'");
    assertThat((List<?>) sql(redis, "SELECT id FROM users")).hasSize(2);
  }

  @RepeatedTest(2)
  void theClockIsResetAndNoFlushIsPending(SantokuPorts ports, SantokuClock clock)
      throws IOException {
    assertThat(clock.instant()).isBeforeOrEqualTo(Instant.now());
    clock.advance(Duration.ofDays(2));

    assertThat(memcached(ports, "set fruit 0 0 3\r\nfig\r\n", 6)).isEqualTo("STORED");
    assertThat(redis.get("fruit")).isEqualTo("fig");
    assertThat(memcached(ports, "flush_all 60\r\n", 2)).isEqualTo("OK");
  }

  private static List<?> lua(String code) {
    return tarantool.eval(code).join();
  }

  private static String memcached(SantokuPorts ports, String request, int replyBytes)
      throws IOException {
    try (var socket = new Socket("localhost", ports.memcached())) {
      socket.getOutputStream().write(request.getBytes(US_ASCII));
      return new String(socket.getInputStream().readNBytes(replyBytes), US_ASCII);
    }
  }
}
