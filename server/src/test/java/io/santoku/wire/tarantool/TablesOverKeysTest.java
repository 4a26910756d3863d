package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.Santoku;
import io.santoku.wire.ManualClock;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TablesOverKeysTest {
  private static final int USERS = 512;
  private static final String DECLARATION =
      """
      function declare(prefix, database)
        users = box.schema.space.create('users', {
          keys = {prefix = prefix or 'user:', database = database}, if_not_exists = true,
          format = {{'ID', 'unsigned'}, {'NAME', 'string', hash_field = 'name'},
                    {'email', 'string', is_nullable = true}, {'age', 'unsigned', is_nullable = true}}})
        users:create_index('primary', {if_not_exists = true})
        users:create_index('email', {parts = {'email'}, if_not_exists = true})
        users:create_index('age', {parts = {'age'}, unique = false, if_not_exists = true})
      end
      """;
  private static final String UNDECLARED = AppServer.OPEN_TO_GUEST + DECLARATION;
  private static final String APP = UNDECLARED + "declare()";

  private final ManualClock clock = new ManualClock();

  @TempDir Path directory;

  @Test
  void hashesAreRowsAndRowsAreHashes() throws IOException {
    try (AppServer server = start(APP, "notify-keyspace-events Kgh")) {
      RespClient redis = server.connectRedis();
      IprotoSocket box = server.connect();
      redis.query("HSET", "user:1", "name", "Ann", "age", 30, "other", "kept");
      redis.query("EXPIRE", "user:1", 100);
      RespClient events = server.connectRedis();
      events.query("PSUBSCRIBE", "*");

      assertThat(box.select(USERS, 1).shown()).isEqualTo("[[1, Ann, null, 30]]");
      assertThat(box.insert(USERS, 2, "Bob", "b@x").error()).isNull();
      box.eval("users:replace{1, 'Anna', 'a@x'}");

      assertThat(redis.query("HGETALL", "user:2").texts())
          .containsExactly("name", "Bob", "email", "b@x");
      assertThat(redis.query("HGETALL", "user:1").texts())
          .containsExactlyInAnyOrder("name", "Anna", "other", "kept", "email", "a@x");
      assertThat(redis.query("TTL", "user:1").asLong()).isEqualTo(100);
      assertThat(events.read(3))
          .map(event -> event.get(2).text() + " " + event.get(3).text())
          .containsExactly(
              "__keyspace@0__:user:2 hset",
              "__keyspace@0__:user:1 hset",
              "__keyspace@0__:user:1 hdel");
      assertThat(box.insert(USERS, 3, "Cy", "b@x").error()).startsWith("Duplicate key");
      box.eval("box.begin() users:delete(1) users:insert{4, 'Di'} box.rollback() users:delete(2)");
      assertThat(redis.query("KEYS", "*").texts()).containsExactly("user:1");
      assertThat(box.eval("return users.index.email:select()").shown())
          .isEqualTo("[[[1, Anna, a@x, null]]]");
    }
  }

  @Test
  void noCommandLeavesAKeyUnfit() throws IOException {
    try (AppServer server = start(APP)) {
      RespClient redis = server.connectRedis();
      redis.query("HSET", "user:1", "name", "Ann", "email", "a@x", "age", 0);
      redis.query("HSET", "bad", "age", 1);
      redis.query("RPUSH", "list", 1, 2);
      redis.query("SADD", "set", 1);
      redis.query("COPY", "bad", "user:9", "DB", 1);
      String payload = redis.query("DUMP", "bad").text();
      List<Resp> before = contents(redis);

      for (String command :
          List.of(
              "HSET user:1 name Anna age old",
              "HMSET user:2 name Bob email a@x",
              "HSET user:2 age 1",
              "HSET user:02 name Bob",
              "HSET user: name Bob",
              "HDEL user:1 age name",
              "HGETDEL user:1 FIELDS 2 email name",
              "HINCRBY user:1 age -1",
              "HINCRBYFLOAT user:1 age 0.5",
              "HSETEX user:1 EX 10 FIELDS 1 name Anna",
              "HEXPIRE user:1 10 FIELDS 2 age name",
              "SET user:1 text",
              "MSET fresh 1 user:2 text",
              "LPUSH user:2 a",
              "LMOVE list user:2 LEFT LEFT",
              "SMOVE set user:2 1",
              "SUNIONSTORE user:1 set",
              "SORT list STORE user:1",
              "XADD user:2 * a b",
              "PFADD user:2 a",
              "RENAME bad user:1",
              "COPY user:1 user:2",
              "COPY bad user:1 REPLACE")) {
        assertThat(redis.query((Object[]) command.split(" ")).text())
            .as(command)
            .matches("ERR key 'user:\\d*' would not fit table 'users': .+");
      }
      assertThat(redis.query("RESTORE", "user:2", 0, payload).text())
          .endsWith("'name' is required");
      assertThat(redis.query("HSET", "user:" + "1".repeat(1 << 20), "name", "Bob").text())
          .endsWith("the name is longer than 65536 bytes");
      assertThat(redis.query("SWAPDB", 0, 1).text()).contains("while it has table 'users'");
      assertThat(redis.query("EVAL", "return redis.call('set', 'user:2', 1)", 0).text())
          .contains("a row must be a hash, not a string");
      try (var memcached = new MemcachedSocket(server.memcachedPort())) {
        assertThat(memcached.call("set user:1 0 0 1", "x")).startsWith("CLIENT_ERROR key 'user:1'");
      }
      RespClient other = server.connectRedis();
      other.query("SELECT", 1);
      assertThat(other.query("MOVE", "user:9", 0).text()).contains("would not fit");

      assertThat(contents(redis)).isEqualTo(before);
      assertThat(redis.query("RENAME", "user:1", "user:2")).isEqualTo(Resp.OK);
      assertThat(server.connect().eval("return users.index.email:get('a@x')").shown())
          .isEqualTo("[[2, Ann, a@x, 0]]");
    }
  }

  @Test
  void eachQueuedCommandIsJudgedByTheTablesOfItsExec() throws IOException {
    try (AppServer server = start(UNDECLARED)) {
      RespClient redis = server.connectRedis();
      redis.query("MULTI");
      redis.query("HSET", "user:1", "name", "Ann");
      redis.query("HSET", "user:2", "age", 2);
      redis.query("HSET", "user:1", "age", 1);
      IprotoSocket box = server.connect();
      box.eval("declare()");

      assertThat(redis.query("EXEC").elements())
          .map(Resp::isError)
          .containsExactly(false, true, false);
      assertThat(box.select(USERS).shown()).isEqualTo("[[1, Ann, null, 1]]");
    }
  }

  @Test
  void declaringNamesTheKeysThatDoNotFitAndThenTakesInAllOthers() throws IOException {
    try (AppServer server = start(UNDECLARED)) {
      RespClient redis = server.connectRedis();
      IprotoSocket box = server.connect();
      redis.pipeline(
          IntStream.range(0, 6000)
              .mapToObj(id -> List.of("HSET", "user:" + id, "name", "n", "age", id % 100))
              .toList());
      redis.query("SET", "user:count", 6000);
      redis.query("HSET", "user:7", "age", "seven");

      assertThat(box.eval("declare()").error())
          .contains("2 keys do not fit", "'user:count' (a row must be a hash, not a string)")
          .contains("'user:7' (field 'age' must be of type unsigned)");
      assertThat(redis.query("INCR", "user:count").asLong()).isEqualTo(6001);
      redis.query("DEL", "user:count", "user:7");
      assertThat(box.eval("declare() return users:len(), users.index.age:count(7)").shown())
          .isEqualTo("[5999, 59]");

      assertThat(box.eval("users:truncate()").error()).contains("use DELETE or DELPREFIX");
      box.eval("users:drop()");
      assertThat(redis.query("SET", "user:count", 1)).isEqualTo(Resp.OK);
      assertThat(redis.query("DBSIZE").asLong()).isEqualTo(6000);
    }
  }

  @Test
  void definitionsThatCannotBeKeptAreRefused() throws IOException {
    try (AppServer server = start(APP)) {
      IprotoSocket box = server.connect();
      String create =
          "box.schema.space.create('t', {keys = %s, format = {{'id', '%s'}, {'a', '%s'}}})";

      assertThat(box.eval(create.formatted("{prefix = 'user:1'}", "string", "string")).error())
          .contains("overlap those of 'users', which is over 'user:*'");
      assertThat(
              box.eval(create.formatted("{prefix = 't', database = 99}", "string", "string"))
                  .error())
          .contains("no database 99");
      assertThat(box.eval(create.formatted("{}", "string", "string")).error()).contains("'prefix'");
      assertThat(box.eval(create.formatted("{prefix = 't'}", "double", "string")).error())
          .contains("first column");
      assertThat(box.eval(create.formatted("{prefix = 't'}", "string", "map")).error())
          .contains("cannot be of type map");
      assertThat(box.eval("users.index.primary:alter{parts = {'NAME'}}").error())
          .contains("must be its first column");
      assertThat(box.eval("users:insert{1, 'Ann', nil, nil, 'more'}").error())
          .contains("field count");
      assertThat(
              box.eval(create.formatted("{prefix = 'user:', database = 1}", "string", "string"))
                  .error())
          .isNull();
    }
  }

  @Test
  void alteringATableMakesItsRowsAnew() throws IOException {
    try (AppServer server = start(APP)) {
      RespClient redis = server.connectRedis();
      IprotoSocket box = server.connect();
      redis.query("HSET", "user:1", "name", "Ann", "age", 30, "score", "high");
      String addScore =
          "local f = users:format() f[5] = {'score', 'double', is_nullable = true} users:format(f)";

      assertThat(box.eval(addScore).error()).contains("'user:1' (field 'score' must be");
      redis.query("HSET", "user:1", "score", 1.5);
      assertThat(box.eval(addScore).error()).isNull();
      assertThat(box.eval("users.index.primary:alter{parts = {{1, 'number'}}}").error()).isNull();
      assertThat(box.eval("return users.index.age:select(30)").shown())
          .isEqualTo("[[[1, Ann, null, 30, 1.5]]]");
      assertThat(redis.query("HSET", "user:1", "name", "n".repeat(2 << 20)).text())
          .contains("tuple is too large");
    }
  }

  @Test
  void rowsAndTheirIndexesFollowExpiryAndFlushes() throws IOException {
    try (AppServer server = start(APP)) {
      RespClient redis = server.connectRedis();
      IprotoSocket box = server.connect();
      for (int id = 1; id <= 4; id++) {
        redis.query("HSET", "user:" + id, "name", "n", "email", "e" + id, "age", id);
      }
      redis.query("EXPIRE", "user:1", 1);
      redis.query("HEXPIRE", "user:2", 1, "FIELDS", 1, "age");
      clock.advance(Duration.ofSeconds(2));

      assertThat(redis.query("HSET", "user:3", "email", "e1").isError()).isFalse();
      assertThat(box.eval("return users:len(), users:get(1)").shown()).isEqualTo("[3]");
      assertThat(box.eval("return users.index.age:min()").shown()).isEqualTo("[[2, n, e2, null]]");
      redis.query("DELPREFIX", "user:4");
      assertThat(box.eval("return users.index.email:count()").shown()).isEqualTo("[2]");
      redis.query("FLUSHALL", "ASYNC");
      assertThat(box.eval("return users.index.email:select()").shown()).isEqualTo("[[]]");
    }
  }

  @Test
  void aMigrationThatFailsHalfwayHasStillMovedTheRest() throws IOException {
    try (AppServer server = start(APP);
        var target = ServerUnderTest.start()) {
      RespClient redis = server.connectRedis();
      redis.query("HSET", "user:1", "name", "Ann");
      redis.query("HSET", "user:2", "name", "Bob");
      target.connect().query("SET", "user:2", "taken");

      Resp reply =
          redis.query(
              "MIGRATE", "127.0.0.1", target.port(), "", 0, 60_000, "KEYS", "user:1", "user:2");

      assertThat(reply.text()).contains("BUSYKEY");
      assertThat(redis.query("KEYS", "*").texts()).containsExactly("user:2");
      assertThat(server.connect().select(USERS).shown()).isEqualTo("[[2, Bob, null, null]]");
    }
  }

  @Test
  void aUserNeedsEveryKeyOfATable() throws IOException {
    try (AppServer server = start(APP)) {
      RespClient redis = server.connectRedis();
      redis.query("HSET", "user:1", "name", "Ann");
      redis.query("ACL", "SETUSER", "reader", "on", ">secret", "%R~user*");
      redis.query("ACL", "SETUSER", "tenant", "on", ">secret", "~user:1*");
      IprotoSocket guest = server.connect();
      IprotoSocket reader = server.connect("reader", "secret");
      IprotoSocket tenant = server.connect("tenant", "secret");
      guest.eval(
          "box.schema.user.grant('reader', 'super') box.schema.user.grant('tenant', 'super')");
      redis.query("CONFIG", "SET", "requirepass", "secret");

      assertThat(reader.select(USERS).shown()).isEqualTo("[[1, Ann, null, null]]");
      assertThat(reader.insert(USERS, 2, "Bob").error())
          .isEqualTo("Write access to keys 'user:*' is denied for user 'reader'");
      assertThat(reader.eval("users:drop()").error()).startsWith("Write access to keys");
      for (IprotoSocket stranger : List.of(tenant, guest)) {
        assertThat(stranger.select(USERS, 1).error()).isNotNull();
        for (String use :
            List.of(
                "users:get(1)",
                "users:len()",
                "users.index.age:count(1)",
                "users.index.email:min()",
                "users:delete(1)",
                "box.session.su('admin', users.select, users)",
                "box.schema.space.create('t', {keys = {prefix = 't'}, format = {{'id', 'string'}}})")) {
          assertThat(stranger.eval("return " + use).error()).as(use).contains("access to keys");
        }
      }
    }
  }

  @Test
  void aServerWithNoTarantoolPortKeepsToItsTablesAfterARestart() throws IOException {
    try (AppServer server = start(APP, "dir " + directory)) {
      server.connectRedis().query("HSET", "user:1", "name", "Ann", "email", "a@x");
    }
    try (var server = ServerUnderTest.start("dir " + directory)) {
      assertThat(server.connect().query("HSET", "user:2", "name", "Bob", "email", "a@x").text())
          .contains("Duplicate key");
    }
  }

  @Test
  void indexesAreMadeAnewWhenTheirDatabaseIsOrWasNotDurable() throws IOException {
    String app = UNDECLARED + "declare('user:', 1)";
    int id = 0;
    for (String isDurable : List.of("yes", "no", "no", "yes", "yes")) {
      try (AppServer server = start(app, "dir " + directory, "db-durable 1 " + isDurable)) {
        RespClient redis = server.connectRedis();
        redis.query("SELECT", 1);
        redis.query("HSET", "user:" + ++id, "name", "n", "age", 1);

        assertThat(server.connect().eval("return #users.index.age:select(1), users:len()").data())
            .map(Long.class::cast)
            .containsOnly(redis.query("DBSIZE").asLong());
      }
    }
  }

  private AppServer start(String app, String... settings) throws IOException {
    return new AppServer(Santoku.builder().clock(clock).memcachedPort(0), directory, app, settings);
  }

  private static List<Resp> contents(RespClient redis) {
    return redis.query("KEYS", "*").texts().stream()
        .sorted()
        .map(key -> redis.query("DUMP", key))
        .toList();
  }
}
