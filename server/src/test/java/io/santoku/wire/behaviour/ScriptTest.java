package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          return 15/2                                        | :7
          return {1, 'a', false, {ok='fine'}, nil, 2}        | *4 :1 $1 a $-1 +fine
          return redis.call('INCRBY', 'n', 3000*1000)        | :3000000
          return redis.call('ECHO', 1766620800000*4096 + 1)  | $16 7236078796800001
          return redis.call('ECHO', 0.1)                     | $3 0.1
          return redis.call('GET', 'none') == false          | :1
          return redis.pcall('INCR')                         | -ERR Wrong number of args calling Redis command from script
          return server.error_reply('MINE went wrong')       | -MINE went wrong
          return {double=1.5}                                | $3 1.5
          redis.setresp(3) return redis.call('SMEMBERS', 1)  | *0
          math.randomseed(10) return tostring(math.random()) | $16 0.87885112309775
          return {math.mod(7, 4), table.getn({1}), string.gfind('a', '.')()} | *3 :3 :1 $1 a
          local t = {} for i = 1, 2000 do t[i] = i * 7 % 2000 end table.sort(t) return {t[1], t[2], t[2000]} | *3 :0 :1 :1999
          return redis.call('BLPOP', 'none', 0)              | $-1
          """)
  void valuesAreConvertedAsInRedis(String script, String reply) {
    assertThat(client.call("EVAL", script, 0).replace("\r\n", " ").strip()).isEqualTo(reply);
  }

  @Test
  void anErrorNamesItsLineAndKeepsTheWritesBeforeIt() {
    String script = "redis.call('SET', KEYS[1], ARGV[1])\nredis.call('INCR', KEYS[1])\nreturn 1";
    String digest = client.query("SCRIPT", "LOAD", script).text();

    assertThat(client.query("EVALSHA", digest, 1, "k", "text").text())
        .isEqualTo(
            "ERR value is not an integer or out of range script: "
                + digest
                + ", on @user_script:2.");
    assertThat(client.query("GET", "k").text()).isEqualTo("text");
  }

  @Test
  void aScriptsDatabaseAndProtocolEndWithIt() {
    client.sendRaw(
        "MULTI\r\nEVAL \"redis.setresp(3) redis.call('SELECT',1) return redis.call('INCR','n')\" 0\r\nGET n\r\nEXEC\r\n");

    assertThat(client.read(4).getLast().wire()).isEqualTo("*2\r\n:1\r\n$-1\r\n");
  }

  @Test
  void nobodySeesHalfOfAScriptEvenInKeysThatItDidNotDeclare() {
    client.call("MSET", "a", 0, "b", 0);
    RespClient reader = server.connect();
    List<Object> transfer =
        List.of("EVAL", "redis.call('INCR', 'a') return redis.call('DECR', 'b')", 0);
    var transfers =
        CompletableFuture.runAsync(() -> client.pipeline(Collections.nCopies(5000, transfer)));

    do {
      assertThat(reader.query("MGET", "a", "b").texts().stream().mapToLong(Long::parseLong).sum())
          .isZero();
    } while (!transfers.isDone());

    transfers.join();
    assertThat(reader.query("GET", "a").text()).isEqualTo("5000");
  }

  @Test
  void aScriptWakesBlockedClientsAndPublishesAfterItsReply() {
    RespClient waiting = server.connect();
    waiting.send("BLPOP", "jobs", 0);
    eventually(() -> assertThat(Info.of(client).number("blocked_clients")).isOne());
    client.resp3().call("SUBSCRIBE", "news");

    assertThat(
            client.call(
                "EVAL",
                "redis.call('RPUSH', 'jobs', 'j') return redis.call('PUBLISH', 'news', 'm')",
                0))
        .isEqualTo(":1\r\n");

    assertThat(client.read().texts()).containsExactly("message", "news", "m");
    assertThat(waiting.read().texts()).containsExactly("jobs", "j");
  }

  @Test
  void aBlockedClientWaitsOutABusyScript() {
    RespClient waiting = server.connect();
    RespClient caller = server.connect();
    waiting.send("BLPOP", "a", "b", "c", "held", 0);
    eventually(() -> assertThat(Info.of(client).number("blocked_clients")).isOne());
    client.call("CONFIG", "SET", "busy-reply-threshold", 1000);
    caller.send("EVAL", "while true do end", 1, "held");
    assertThat(caller.staysSilentFor(Duration.ofMillis(300))).isTrue();

    // Several, since a key may share its lock with the script's.
    List.of("a", "b", "c").forEach(key -> server.connect().send("RPUSH", key, "item"));
    eventually(() -> assertThat(client.call("PING")).startsWith("-BUSY"));

    boolean waits = waiting.staysSilentFor(Duration.ofMillis(200));
    client.call("SCRIPT", "KILL");
    assertThat(waits).isTrue();
    assertThat(waiting.read().get(1).text()).isEqualTo("item");
  }

  @Test
  void theDescriptionsOfFunctionsCountTowardsTheMemoryLimit() {
    client.call("CONFIG", "SET", "lua-memory-limit", "2mb");
    // The interpreter keeps one copy of the description.
    String wordy =
        """
        #!lua name=%1$s
        local text = ('x'):rep(60000)
        for i = 1, 20 do
          redis.register_function{function_name='%1$s' .. i, callback=function() return i end, description=text}
        end
        """;
    client.call("FUNCTION", "LOAD", wordy.formatted("a"));

    assertThat(client.call("FUNCTION", "LOAD", wordy.formatted("b"))).startsWith("-OOM");
    assertThat(client.query("FUNCTION", "LOAD", "REPLACE", wordy.formatted("a")).text())
        .isEqualTo("a");
    client.call("FUNCTION", "DELETE", "a");
    client.call("FUNCTION", "LOAD", wordy.formatted("b"));
    assertThat(client.query("FCALL", "b7", 0).asLong()).isEqualTo(7);
  }

  @Test
  void flagsDecideWhatMayBeWrittenWhenMemoryIsFull() {
    client.call("CONFIG", "SET", "maxmemory", 1);
    String set = "return redis.call('SET', 'k', 'v')";

    assertThat(client.call("EVAL", set, 0)).startsWith("-OOM");
    assertThat(client.call("EVAL", "#!lua\nreturn 1", 0)).startsWith("-OOM");
    assertThat(client.call("EVAL", "#!lua flags=no-writes\n" + set, 0))
        .contains("not allowed from read-only");
    assertThat(client.query("EVAL", "#!lua flags=allow-oom\n" + set, 0)).isEqualTo(Resp.OK);
    assertThat(client.query("EVAL", "redis.call('DEL', 'k') " + set, 0)).isEqualTo(Resp.OK);
  }

  @Test
  void aScriptHasOnlyItsCallersPermissions() {
    client.call("ACL", "SETUSER", "limited", "on", "nopass", "~own:*", "+@all", "-del");
    client.call("AUTH", "limited", "any");

    assertThat(client.call("EVAL", "return redis.call('GET', 'other')", 0))
        .startsWith("-ERR ACL failure in script: No permissions to access a key");
    assertThat(client.query("ACL", "LOG").get(0).toString()).contains("lua", "other");
    assertThat(
            client.call(
                "EVAL",
                "return {redis.acl_check_cmd('DEL', 'own:k'), redis.acl_check_cmd('GET', 'own:k')}",
                0))
        .isEqualTo("*2\r\n$-1\r\n:1\r\n");
  }

  @Test
  void onlyLoadedScriptsOutliveAFloodOfOthers() {
    String loaded = client.query("SCRIPT", "LOAD", "return 'loaded'").text();
    String sent =
        client
            .query("EVAL", "return redis.sha1hex(ARGV[1])", 0, "return redis.sha1hex(ARGV[1])")
            .text();

    client.pipeline(
        IntStream.range(0, 600).mapToObj(i -> List.of("EVAL", "return " + i, 0)).toList());

    assertThat(client.query("SCRIPT", "EXISTS", loaded, sent).texts()).containsExactly("1", "0");
    assertThat(Info.of(client).number("number_of_cached_scripts")).isEqualTo(501);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void librariesOutliveAFlushAndARestart(boolean saves, @TempDir Path directory) {
    String[] settings = {"dir " + directory, "save "};
    try (var first = ServerUnderTest.start(settings)) {
      RespClient loader = first.connect();
      loader.call("FUNCTION", "LOAD", library("kept", 1));
      loader.call("FUNCTION", "LOAD", "REPLACE", library("kept", 2));
      loader.call("FUNCTION", "LOAD", library("deleted", 3));
      loader.call("FUNCTION", "DELETE", "deleted");
      loader.call("FUNCTION", "RESTORE", loader.query("FUNCTION", "DUMP").text(), "FLUSH");
      loader.call("FLUSHALL");
      loader.call(saves ? "SAVE" : "PING");
    }
    try (var second = ServerUnderTest.start(settings)) {
      RespClient caller = second.connect();
      assertThat(caller.query("FCALL", "KEPT", 0).asLong()).isEqualTo(2);
      assertThat(caller.query("FCALL", "deleted", 0).text()).isEqualTo("ERR Function not found");
    }
  }

  @Test
  void aRestoreThatFailsChangesNothing() {
    client.call("FUNCTION", "LOAD", library("first", 1));
    client.call("FUNCTION", "LOAD", library("second", 2));
    String dump = client.query("FUNCTION", "DUMP").text();
    client.call("FUNCTION", "DELETE", "first");

    assertThat(client.query("FUNCTION", "RESTORE", dump).text())
        .isEqualTo("ERR Library second already exists");
    assertThat(client.query("FCALL", "first", 0).isError()).isTrue();
    assertThat(client.query("FUNCTION", "RESTORE", dump, "REPLACE")).isEqualTo(Resp.OK);
    assertThat(client.query("FCALL", "first", 0).asLong()).isOne();
  }

  private static String library(String name, int result) {
    return "#!lua name=%s\nredis.register_function('%s', function() return %d end)"
        .formatted(name, name, result);
  }
}
