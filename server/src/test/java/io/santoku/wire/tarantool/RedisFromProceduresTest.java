package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisFromProceduresTest {
  private static final String APP =
      AppServer.OPEN_TO_GUEST
          + """
          kv = box.schema.space.create('kv', {if_not_exists = true})
          kv:create_index('primary', {if_not_exists = true})
          function get(key) return redis.call('get', key) end
          """;

  @TempDir Path directory;

  @Test
  void repliesAndErrorsAreAsInAScript() throws IOException {
    try (var server = new AppServer(directory, APP + "require('redis').call('set', 'a', 2^53)")) {
      IprotoSocket client = server.connect();
      assertThat(
              client
                  .eval(
                      "return redis.call('mget', 'a', 'b'), redis.call('set', 'b', 9007199254740993ULL), redis.call('incr', 'c'), get('b')")
                  .shown())
          .isEqualTo("[[9007199254740992, false], {ok=OK}, 1, 9007199254740993]");
      assertThat(client.eval("redis.call('lpush', 'a', 1)").error()).startsWith("WRONGTYPE");
      assertThat(client.eval("return redis.pcall('incr')").shown())
          .contains("{err=ERR Wrong number of args");
      assertThat(client.eval("redis.call('set', 'a', {})").error())
          .contains("must be strings or integers");
      assertThat(client.eval("redis.call()").error()).contains("at least one argument");
      assertThat(client.eval("redis.call('multi')").error()).contains("not allowed from script");
      assertThat(
              client
                  .eval("redis.call('migrate', '127.0.0.1', ..., 'none', 0, 1)", server.port())
                  .error())
          .contains("not allowed from a procedure");
      assertThat(client.eval("return redis.call('blpop', 'none', 0)").shown()).isEqualTo("[false]");
      assertThat(
              client
                  .eval("redis.call('select', 1) redis.call('set', 'c', 'other') return get('c')")
                  .shown())
          .isEqualTo("[other]");
      assertThat(client.call("get", "c").shown()).isEqualTo("[1]");
    }
  }

  @Test
  void aRollbackUndoesWritesToEveryType() throws IOException {
    try (var server = new AppServer(directory, APP)) {
      String source =
          """
          local function contents()
            local all = {}
            for _, key in ipairs(redis.call('keys', '*')) do
              all[#all + 1] = key .. redis.call('pexpiretime', key) .. redis.call('dump', key)
            end
            table.sort(all)
            return table.concat(all)
          end
          local function write(i)
            for _, command in ipairs{
              {'append', 'text', i}, {'hset', 'hash', i, i}, {'rpush', 'list', i, i}, {'lpop', 'list'},
              {'sadd', 'set', i}, {'zadd', 'ranks', -i, i}, {'xadd', 'log', 'maxlen', 50, i, 'n', i},
              {'pfadd', 'seen', i}, {'expire', 'hash', 1000 + i}, {'hexpire', 'hash', 1000, 'fields', 1, i},
              {'copy', 'ranks', 'copy', 'replace'}, {'rename', 'copy', 'renamed'},
            } do
              redis.call(unpack(command))
            end
          end
          box.atomic(function() for i = 1, 100 do write(i) end end)
          local before = contents()
          box.begin()
          kv:insert{1}
          for i = 101, 300 do write(i) end
          redis.call('flushall')
          write(1)
          local has_changed = contents() ~= before
          box.rollback()
          return has_changed, contents() == before, kv:len()
          """;
      assertThat(server.connect().eval(source).shown()).isEqualTo("[true, true, 0]");
    }
  }

  @Test
  void onlyWhatIsCommittedIsHeardOf() throws IOException {
    try (var server = new AppServer(directory, APP, "notify-keyspace-events E$")) {
      RespClient subscriber = server.connectRedis();
      subscriber.query("PSUBSCRIBE", "*");
      RespClient watcher = server.connectRedis();
      watcher.query("WATCH", "kept");
      RespClient blocked = server.connectRedis();
      blocked.send("BLPOP", "queue", 0);
      server
          .connect()
          .eval(
              """
              local function write(word)
                redis.call('publish', 'news', word)
                redis.call('set', word, 1)
                redis.call('lpush', 'queue', word)
              end
              box.begin()
              local savepoint = box.savepoint()
              write('undone')
              box.rollback_to_savepoint(savepoint)
              write('kept')
              box.commit()
              """)
          .data();

      assertThat(subscriber.read().texts()).endsWith("news", "kept");
      assertThat(subscriber.read().texts()).endsWith("__keyevent@0__:set", "kept");
      assertThat(blocked.read().texts()).containsExactly("queue", "kept");
      watcher.query("MULTI");
      assertThat(watcher.query("EXEC").isNull()).isTrue();
    }
  }

  @Test
  void aYieldOrAFailedTriggerUndoesACommand() throws IOException {
    try (var server = new AppServer(directory, APP)) {
      IprotoSocket client = server.connect();
      assertThat(
              client
                  .eval(
                      "box.begin() redis.call('set', 'a', 1) require('fiber').yield() box.commit()")
                  .error())
          .contains("aborted by a fiber yield");
      client
          .eval("kv:on_replace(function(_, new) redis.call('incr', 'a') assert(new[1] == 1) end)")
          .data();
      assertThat(client.insert(512, 1).error()).isNull();
      assertThat(client.insert(512, 2).error()).contains("assertion failed");
      assertThat(client.call("get", "a").shown()).isEqualTo("[1]");
    }
  }

  @Test
  void commandsAndStatementsMeetInALargeTableOverKeys() throws IOException {
    try (var server = new AppServer(directory, APP)) {
      String source =
          """
          box.atomic(function() for id = 1, 1500 do redis.call('hset', 'u:' .. id, 'n', id, 'm', -id) end end)
          assert(box.execute([[CREATE TABLE u (id INT PRIMARY KEY, "n" INT UNIQUE, "m" INT) OVER KEYS 'u:*']]))
          assert(box.execute('CREATE INDEX m ON u ("m")'))
          box.begin()
          redis.call('hset', 'u:1', 'm', 7)
          local found = box.space.U.index.M:select(7)[1].ID
          local refusal = redis.pcall('hset', 'u:2', 'n', 1).err
          box.rollback()
          return found, refusal ~= nil, box.space.U.index.M:count(7), box.space.U.index.M:len()
          """;
      assertThat(server.connect().eval(source).shown()).isEqualTo("[1, true, 0, 1500]");
      String script =
          """
          box.space.U:update(1, {{'=', 'm', 8}})
          redis.call('hincrby', 'u:1', 'm', 1)
          return box.space.U.index.M:select(9)[1].ID
          """;
      assertThat(server.connectRedis().query("EVAL", script, 0)).isEqualTo(Resp.integer(1));
    }
  }

  @Test
  void anApplicationsOwnModuleOfThatNameGoesFirst() throws IOException {
    Files.writeString(directory.resolve("redis.lua"), "return {origin = 'own'}");
    try (var server = new AppServer(directory, APP + "origin = require('redis').origin")) {
      assertThat(server.connect().eval("return origin, require('redis').origin, get('a')").shown())
          .isEqualTo("[own, own, false]");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis = {}",
        "_G.redis = {}",
        "rawset(_G, 'redis', {})",
        "redis = redis or {}",
        "_G.redis = _G.redis or {}",
        "package.preload.redis = function() return {} end redis = require('redis')"
      })
  void anApplicationsOwnGlobalOfThatNameIsItsOwn(String definition) throws IOException {
    String app =
        APP + definition + " function redis.name() return 'own' end seen = _G.redis.name()";
    try (var server = new AppServer(directory, app)) {
      IprotoSocket client = server.connect();

      assertThat(client.call("redis.name").shown()).isEqualTo("[own]");
      assertThat(client.eval("return seen").shown()).isEqualTo("[own]");
    }
  }

  @Test
  void aPauseHoldsFibersAndNoReads() throws IOException {
    String app =
        APP
            + """
            local fiber = require('fiber')
            fiber.create(function()
              while true do
                box.atomic(function() kv:replace{1, redis.call('incr', 'count')} end)
                fiber.yield()
              end
            end)
            """;
    try (var server = new AppServer(directory, app)) {
      RespClient redis = server.connectRedis();
      IprotoSocket reader = server.connect();
      for (int round = 0; round < 50; round++) {
        redis.query("CLIENT", "PAUSE", 600_000, "WRITE");
        String count = redis.query("GET", "count").text();
        for (int look = 0; look < 5; look++) {
          assertThat(reader.select(512).shown()).isEqualTo("[[1, " + count + "]]");
        }
        redis.query("CLIENT", "UNPAUSE");
        while (redis.query("GET", "count").text().equals(count)) {
          Thread.onSpinWait();
        }
      }
    }
  }

  @Test
  void aTriggerThatTheSqlCommandFiresRunsCommandsAsItsUser() throws IOException {
    String app =
        APP
            + """
            box.execute('CREATE TABLE t (a INT PRIMARY KEY)')
            box.space.T:on_replace(function() redis.call('incr', 'fired') end)
            box.schema.user.create('ann')
            box.schema.user.grant('ann', 'read,write', 'space', 'T')
            """;
    try (var server = new AppServer(directory, app, "requirepass word")) {
      RespClient redis = server.connectRedis();
      redis.query("AUTH", "word");
      assertThat(redis.query("SQL", "INSERT INTO t VALUES (1)").isError()).isFalse();
      assertThat(redis.query("GET", "fired").text()).isEqualTo("1");

      redis.query("ACL", "SETUSER", "ann", "on", ">pass", "+@all", "~own:*");
      redis.query("AUTH", "ann", "pass");
      assertThat(redis.query("SQL", "INSERT INTO t VALUES (2)").text())
          .endsWith("No permissions to access a key");
    }
  }

  @Test
  void aFullServerRefusesGrowth() throws IOException {
    try (var server = new AppServer(directory, APP, "maxmemory 2mb")) {
      String fill =
          "box.atomic(function() for i = 1, 1e4 do redis.call('set', i, ('x'):rep(1000)) end end)";
      assertThat(server.connect().eval(fill).error()).startsWith("OOM");
      assertThat(server.connectRedis().query("DBSIZE").asLong()).isZero();
    }
  }

  @Test
  void keysAreReachedOnlyWithTheRightsOfWhoeverLoggedIn() throws IOException {
    String app =
        APP
            + """
            redis = require('redis')
            redis.call('mset', 'own:1', 'a', 'secret', 'b')
            jobs, results = require('fiber').channel(1), require('fiber').channel(1)
            require('fiber').create(function() results:put(jobs:get()()) end)
            """;
    try (var server = new AppServer(directory, app, "requirepass word")) {
      IprotoSocket guest = server.connect();
      assertThat(guest.call("get", "secret").error()).startsWith("NOAUTH");
      assertThat(guest.eval("return box.session.su('admin', get, 'secret')").error())
          .startsWith("NOAUTH");
      assertThat(
              guest
                  .eval(
                      "jobs:put(function() return redis.pcall('get', 'secret') end) return results:get()")
                  .shown())
          .contains("NOAUTH");
      guest.eval("box.schema.user.passwd('admin', 'mine')").data();
      assertThat(server.connect("admin", "mine").call("get", "secret").error())
          .contains("ACL failure");

      RespClient operator = server.connectRedis();
      operator.query("AUTH", "word");
      operator.query("ACL", "SETUSER", "ann", "on", ">pass", "+get", "~own:*");
      guest.eval("box.schema.user.grant('ann', 'execute', 'universe')").data();
      IprotoSocket ann = server.connect("ann", "pass");
      assertThat(ann.call("get", "own:1").shown()).isEqualTo("[a]");
      assertThat(ann.call("get", "secret").error()).endsWith("No permissions to access a key");
      assertThat(operator.query("ACL", "LOG", 1).toString()).contains("secret");
    }
  }
}
