package io.santoku.server;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.JavaProcess;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Scripts that would end or hang a process that did not guard against them. The server is a real
/// process with one event loop.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UnrulyScriptTest {
  private Path directory;
  private JavaProcess santoku;

  @BeforeAll
  void start(@TempDir Path temporary) throws IOException {
    directory = temporary;
    launch();
  }

  @AfterAll
  void stop() {
    santoku.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "xpcall(error, function() while true do end end)",
        "while true do xpcall(function() while true do end end, function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "while true do coroutine.resume(coroutine.create(function() while true do redis.call('PING') end end)) end",
        "table.sort({1, 2, 3}, function() while true do end end)",
        "local t = {1, 2} for i = 1, 70 do t['k' .. i] = 1 end for i = 0, 28 do t[3 * 2 ^ i] = 1 end table.insert(t, 1, 1)",
        "local s, t = ('x'):rep(1e7), {} local a, b = s .. 'a', s .. 'b' for i = 1, 1e5 do t[i] = i % 2 == 0 and a or b end table.sort(t)",
        "('x'):gsub('.', function() while true do end end)",
        "load(function() while true do end end) while true do end",
        "local function again() return again() end again()"
      })
  void aScriptThatNeverEndsMakesTheServerBusyAndCanBeKilled(String script) {
    try (RespClient caller = connect();
        RespClient waiting = connect();
        RespClient other = connect()) {
      caller.send("EVAL", script, 0);
      eventually(() -> assertThat(waiting.call("EVAL", "return 1", 0)).startsWith("-BUSY"));
      assertThat(other.call("GET", "k")).startsWith("-BUSY");

      assertThat(other.query("SCRIPT", "KILL")).isEqualTo(Resp.OK);

      assertThat(caller.read().text()).contains("killed by user");
      assertThat(caller.query("EVAL", "return 1", 0).asLong()).isOne();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          local function f() return 1 + f() end f()                                        | stack overflow
          local function f() redis.call('COMMAND', 'INFO', 'get') return 1 + f() end f()   | stack
          local function f() ('x'):gsub('.', f) end f()                                    | C stack overflow
          local t = {} setmetatable(t, {__index = function() ('x'):gsub('.', t) end}) f = t.x | C stack overflow
          local function f() coroutine.wrap(f)() end f()                                   | C stack overflow
          local function f() table.sort({1, 2}, f) end f()                                 | C stack overflow
          local function f() assert(load(f)) end f()                                       | stack overflow
          local t = {} setmetatable(t, {__tostring = function() return ('%s'):format(t) .. '' end}) tostring(t) | stack overflow
          return assert(loadstring(('('):rep(1e6)))                                        | syntax levels
          local t = {} while true do t[#t + 1] = {} end                                    | not enough memory
          local s = 'x' while true do s = s .. s end                                       | not enough memory
          return ('x'):rep(2^30)                                                           | not enough memory
          coroutine.wrap(function() assert(load(coroutine.yield)) end)()                   | yield across
          local t = {} for i = 1, 200 do t[i] = 0 end redis.call('SETRANGE', 'big', 1e6, 'x') for i = 1, 200 do t[i] = redis.call('GETRANGE', 'big', i, -1) end | not enough memory
          redis.call('SADD', 's', '') redis.call('SRANDMEMBER', 's', -2^26 - 1)            | too many elements
          return assert(loadstring(string.dump(function() end)))                           | wrong mode
          newproxy(true)                                                                   | nonexistent global variable 'newproxy'
          require('ffi')                                                                   | nonexistent global variable 'require'
          io.open('x')                                                                     | nonexistent global variable 'io'
          debug.sethook()                                                                  | nonexistent global variable 'debug'
          jit.on()                                                                         | nonexistent global variable 'jit'
          getfenv(0)                                                                       | nonexistent global variable 'getfenv'
          loadstring('java.import()')()                                                    | nonexistent global variable 'java'
          os.exit()                                                                        | attempt to call field 'exit'
          rawset(_G, 'x', 1)                                                               | readonly table
          table.insert({}, -2^31, 1)                                                       | position out of bounds
          table.insert({}, 0/0, 1)                                                         | position out of bounds
          table.insert(redis, 1)                                                           | readonly table
          setmetatable(math, {})                                                           | readonly table
          getmetatable('').__index.rep = nil                                               | readonly table
          error(setmetatable({}, {__index = function() while true do end end}))            | unknown error
          """)
  void aScriptThatOverreachesGetsAnErrorAndTheNextOneRuns(String script, String error) {
    try (RespClient client = connect()) {
      assertThat(client.call("EVAL", script, 0)).startsWith("-").contains(error);
      assertThat(client.query("EVAL", "return ('ab'):rep(2)", 0).text()).isEqualTo("abab");
    }
  }

  @Test
  void aResultThatNeverEndsMakesTheServerBusyAndCanBeKilled() {
    try (RespClient caller = connect();
        RespClient other = connect()) {
      caller.send(
          "EVAL",
          """
          local t = {verbatim_string = {format = ('x'):rep(1e6)}}
          for _ = 1, 60 do t = {t, t} end
          return t
          """,
          0);
      eventually(() -> assertThat(other.call("PING")).startsWith("-BUSY"));

      assertThat(other.query("SCRIPT", "KILL")).isEqualTo(Resp.OK);

      assertThat(caller.read().wire()).contains("killed by user");
      assertThat(caller.query("EVAL", "return 1", 0).asLong()).isOne();
    }
  }

  @Test
  void aLibraryThatNeverLoadsIsGivenUp() {
    try (RespClient client = connect()) {
      client.call(
          "FUNCTION",
          "LOAD",
          "#!lua name=good\nredis.register_function('good', function() return 1 end)");

      assertThat(client.call("FUNCTION", "LOAD", "#!lua name=bad\nwhile true do end"))
          .contains("FUNCTION LOAD timeout");
      assertThat(client.query("FCALL", "good", 0).asLong()).isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stoppingTheServerTakesBackAScriptThatHasWritten(boolean bySignal) throws Exception {
    try (RespClient caller = connect();
        RespClient other = connect()) {
      caller.call("SET", "k", "before");
      caller.send("EVAL", "redis.call('SET', 'k', 'halfway') while true do end", 0);
      eventually(() -> assertThat(other.call("PING")).startsWith("-BUSY"));
      assertThat(other.call("SCRIPT", "KILL")).startsWith("-UNKILLABLE");
      if (bySignal) {
        santoku.terminate();
      } else {
        other.send("SHUTDOWN", "NOSAVE");
      }
      assertThat(santoku.awaitExitStatus()).isZero();
    }
    launch();
    try (RespClient client = connect()) {
      assertThat(client.query("GET", "k").text()).isEqualTo("before");
    }
  }

  @Test
  void withoutLuaEverythingElseRuns(@TempDir Path elsewhere) throws IOException {
    try (var _ = launchIn(elsewhere, WithoutTemporaryFiles.class);
        var client = RespClient.connect(elsewhere.resolve("s"))) {
      assertThat(client.call("EVAL", "return 1", 0))
          .startsWith("-ERR Lua is not available")
          .contains("java.io.tmpdir");
      assertThat(client.query("FUNCTION", "FLUSH")).isEqualTo(Resp.OK);
      assertThat(client.query("INCR", "n").asLong()).isOne();
    }
  }

  static final class WithoutTemporaryFiles {
    private WithoutTemporaryFiles() {}

    public static void main(String[] arguments) throws Exception {
      System.setProperty("java.io.tmpdir", "/dev/null");
      Main.main(arguments);
    }
  }

  private void launch() throws IOException {
    santoku = launchIn(directory, Main.class);
  }

  private static JavaProcess launchIn(Path home, Class<?> main) throws IOException {
    var process =
        new JavaProcess(
            home,
            main,
            "--port 0 --unixsocket s --event-loops 1 --busy-reply-threshold 20 --lua-memory-limit 64mb"
                .split(" "));
    eventually(
        () -> assertThat(process.output()).anyMatch(line -> line.contains("Ready to accept")));
    return process;
  }

  private RespClient connect() {
    return RespClient.connect(directory.resolve("s"));
  }
}
