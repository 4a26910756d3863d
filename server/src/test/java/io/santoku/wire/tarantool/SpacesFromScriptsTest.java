package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpacesFromScriptsTest {
  private static final String APP =
      AppServer.OPEN_TO_GUEST
          + """
          users = box.schema.space.create('users', {format = {
            {'id', 'unsigned'}, {'city', 'string', is_nullable = true}, {'visits', 'number'}}})
          users:create_index('primary')
          users:create_index('city', {parts = {'city'}, unique = false})
          users:insert{1, 'Oslo', 0}
          users:insert{2, 'Lima', 1.5}
          users:insert{3, box.NULL, 0}
          """;

  @TempDir Path directory;

  private AppServer server;
  private RespClient redis;

  @BeforeEach
  void start() throws IOException {
    server = new AppServer(directory, APP);
    redis = server.connectRedis();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  /// The application's `box` is the model.
  @Test
  void callsGiveWhatTheyGiveInAProcedure() {
    IprotoSocket tarantool = server.connect();
    for (String call :
        List.of(
            "s:get(1)",
            "s:get{9}",
            "s:get('x')",
            "s:get()",
            "s:get(2).city",
            "s:get(3).city",
            "#s:get(3)",
            "s:get(1).nothing",
            "s:select()",
            "s:select(2, {iterator = 'le', offset = 1})",
            "s:select(2, box.index.GT)",
            "s:select({}, {limit = 0})",
            "s:select(1, 'sideways')",
            "s:count(1, 'GT')",
            "s:len()",
            "s.index.city:select('Oslo')",
            "s.index[1]:get('Oslo')",
            "s.index.city:min()",
            "s.index.city:max()",
            "s.index.city:count(box.NULL)",
            "s:insert{1, 'Rome', 0}",
            "s:insert{4}",
            "s:insert{id = 4}",
            "s:insert{4, nil, 7, {1, {2}}}",
            "s:replace(s:get(2))",
            "s:update(1, {{'+', 'visits', 2}, {'=', 2, 'Rome'}})",
            "s:update(1, {{'+', 2, 1}})",
            "s:update(9, {{'+', 3, 1}})",
            "s:upsert({1, 'x', 0}, {{'+', 3, 1}}) or s:get(1)",
            "s.index.primary:delete(2)",
            "s.index.city:delete('Oslo')",
            "s:delete(9)",
            "s.get(1)",
            "box.space.none",
            "s:get(1):tomap({names_only = true}).visits")) {
      String source =
          """
          local function show(value)
            if type(value) == 'table' or type(value) == 'userdata' or type(value) == 'cdata' then
              local texts = {}
              for i = 1, #value do texts[i] = show(value[i]) end
              return '[' .. table.concat(texts, ' ') .. ']'
            end
            return tostring(value)
          end
          local s = box.space.users
          local succeeded, result = pcall(function() return CALL end)
          local text = succeeded and show(result) or tostring(result):gsub('^ERR ', '')
          """
              .replace("CALL", call);
      Object expected =
          tarantool.eval("box.begin() " + source + "box.rollback() return text").data().getFirst();
      assertThat(eval(source + "return text").text()).as(call).isEqualTo(expected);
    }
  }

  @Test
  void aTupleIsAReplyAndKeepsEveryValueExactly() {
    String exotic =
        "users:insert{2ULL^64 - 1, 'x', require('decimal').new('0.10'), {}, setmetatable({}, {__serialize = 'map'}), {a = true}}";
    IprotoSocket tarantool = server.connect();
    String stored = tarantool.eval("return " + exotic).shown();
    assertThat(eval("return box.space.users:select(nil, {limit = 2, offset = 1})").wire())
        .isEqualTo("*2\r\n*3\r\n:2\r\n$4\r\nLima\r\n$3\r\n1.5\r\n*3\r\n:3\r\n$-1\r\n:0\r\n");
    String copy =
        """
        local tuple = box.space.users:delete(box.tonumber64('18446744073709551615'))
        box.space.users:insert(tuple:totable())
        return {tostring(tuple.id), tuple.visits}
        """;
    assertThat(eval(copy).texts()).containsExactly("18446744073709551615", "0.10");
    assertThat(tarantool.eval("return users.index.primary:max()").shown()).isEqualTo(stored);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "box.space = 1 | readonly table",
        "box.space.users.get = 1 | readonly table",
        "rawset(box.space.users.index, 1, 1) | readonly table",
        "box.space.users:get(1)[2] = 'x' | cannot be changed",
        "local t = {} t[1] = t box.space.users:insert(t) | Too high nest level",
        "local t = {('x'):rep(1e4)} for i = 1, 60 do t = {t, t} end box.space.users:insert(t) | tuple is too large",
        "box.space.users:insert{9, tostring} | unsupported Lua type",
        "box.space._space:delete(512) | system space"
      })
  void badUseIsAnError(String source, String error) {
    assertThat(eval(source).toString()).contains(error);
  }

  @Test
  void aWriteThatNeedsTheApplicationIsRefused() {
    server.connect().eval("users:on_replace(function() end)").data();
    assertThat(eval("box.space.users:delete(1)").toString()).contains("Lua triggers");
    assertThat(eval("return box.space.users:len()").asLong()).isEqualTo(3);
  }

  @Test
  void aReadOnlyScriptOrAFullServerRefusesWrites() {
    assertThat(redis.call("EVAL_RO", "box.space.users:delete(1)", 0)).contains("read-only scripts");
    redis.query("CONFIG", "SET", "maxmemory", 1);
    assertThat(eval("box.space.users:insert{4, 'x', 0}").toString()).contains("OOM");
    assertThat(eval("box.space.users:delete(1) return box.space.users:len()").asLong())
        .isEqualTo(2);
  }

  @Test
  void aFunctionFollowsTheSchemaAndAnErrorKeepsEarlierWrites() {
    redis.query(
        "FUNCTION",
        "LOAD",
        """
        #!lua name=visits
        redis.register_function('visit', function(_, arguments)
          redis.call('incr', 'calls')
          return box.space[arguments[1]]:update(1, {{'+', 'visits', 1}}).visits
        end)
        """);
    assertThat(redis.query("FCALL", "visit", 0, "users").asLong()).isEqualTo(1);
    server.connect().eval("users:rename('people')").data();
    assertThat(redis.query("FCALL", "visit", 0, "users").isError()).isTrue();
    assertThat(redis.query("FCALL", "visit", 0, "people").asLong()).isEqualTo(2);
    assertThat(redis.query("GET", "calls").text()).isEqualTo("3");
  }

  @Test
  void statementsShareTheScriptsTransaction() {
    String source =
        """
        assert(box.execute('START TRANSACTION'))
        redis.call('set', 'undone', 1)
        box.space.users:delete(1)
        local inserted = box.execute('INSERT INTO "users" VALUES (?, :city, 0)', {7, {[':city'] = 'Rome'}})
        local found = box.execute('SELECT "city" AS town FROM "users" WHERE "id" IN (1, ?)', {7})
        local _, refusal = box.execute('SELECT * FROM nowhere')
        local seen = box.space.users:get(7).city
        assert(box.execute('ROLLBACK'))
        return {inserted.row_count, #found.rows, found.rows[1].TOWN, found.metadata[1].type, seen, refusal,
          box.space.users:get(1).city, redis.call('exists', 'undone')}
        """;
    assertThat(eval(source).elements())
        .containsExactly(
            Resp.integer(1),
            Resp.integer(1),
            Resp.bulk("Rome"),
            Resp.bulk("string"),
            Resp.bulk("Rome"),
            Resp.bulk("ERR Space 'NOWHERE' does not exist"),
            Resp.bulk("Oslo"),
            Resp.integer(0));

    // Functions have an interpreter of their own, whose rules must not be taken for the script's.
    redis.query("FUNCTION", "LOAD", "#!lua name=f\nredis.register_function('f', function() end)");
    redis.query("FCALL", "f", 0);
    assertThat(redis.call("EVAL_RO", "return select(2, box.execute('DELETE FROM \"users\"'))", 0))
        .contains("read-only scripts");
  }

  @Test
  void theUsersRightsApply() {
    redis.query("ACL", "SETUSER", "ann", "on", "nopass", "+eval", "~*");
    RespClient ann = server.connectRedis();
    ann.query("AUTH", "ann", "any");
    assertThat(ann.call("EVAL", "return box.space.users:len()", 0))
        .contains("Read access to space 'users' is denied");
    assertThat(ann.call("EVAL", "return select(2, box.execute('SELECT 1'))", 0))
        .contains("ACL failure");
    redis.query("ACL", "SETUSER", "ann", "+sql");
    assertThat(ann.query("EVAL", "return box.space.users:len()", 0).asLong()).isEqualTo(3);
    assertThat(ann.call("EVAL", "box.space.users:delete(1)", 0))
        .contains("Write access to space 'users' is denied");
  }

  private Resp eval(String source) {
    return redis.query("EVAL", source, 0);
  }
}
