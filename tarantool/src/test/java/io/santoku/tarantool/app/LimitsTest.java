package io.santoku.tarantool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
  @AutoClose private final ApplicationFixture app = new ApplicationFixture().start(null);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "local function spin() while true do end end while true do xpcall(spin, spin) end",
        "while true do xpcall(error, function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "while true do load(function() while true do end end) end",
        "error(setmetatable({}, {__tostring = function() while true do end end}))",
        "local t = {1, 2} for i = 1, 70 do t['k' .. i] = 1 end for i = 0, 28 do t[3 * 2 ^ i] = 1 end table.insert(t, 1, 1)",
        "return ('a'):rep(40):find(('a*'):rep(40) .. 'b')"
      })
  void aRunawayIsStoppedAndTheStateLivesOn(String source) {
    app.eval("kept = 1");
    app.timeLimitMillis = 50;
    assertThatThrownBy(() -> app.eval(source)).hasMessageContaining("app-time-limit");
    app.timeLimitMillis = 0;
    assertThat(app.eval("return kept")).containsExactly(1L);
  }

  @Test
  void timeSpentAsleepDoesNotCount() {
    app.eval("fiber = require('fiber')");
    app.timeLimitMillis = 300;
    assertThat(app.eval("fiber.sleep(0.4) return 1")).containsExactly(1L);
  }

  @Test
  void whoeverJoinsAStoppedFiberIsTold() {
    app.eval(
        "child = require('fiber').new(function() require('fiber').sleep(60) repeat until false end)");
    app.timeLimitMillis = 200;
    assertThat(
            app.eval(
                "child:set_joinable(true) child:wakeup() return tostring(select(2, child:join()))"))
        .asString()
        .contains("app-time-limit");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local function f() return (('a'):gsub('a', f)) end f()",
        "local function f() coroutine.wrap(f)() end f()",
        "local function f() table.sort({1, 2}, f) end f()",
        "local t = {} ; ('%s'):format(setmetatable(t, {__tostring = function() return (('%s'):format(t)) end}))",
        "require('msgpack').decode(('\\x91'):rep(1e6))"
      })
  void endlessRecursionIsAnError(String source) {
    assertThatThrownBy(() -> app.eval(source)).hasMessageContaining("stack overflow");
  }

  @Test
  void aReplacementCannotYieldWhicheverMatcherRuns() {
    for (String pattern : List.of("a", "a?".repeat(30) + "a")) {
      assertThatThrownBy(
              () -> app.eval("coroutine.wrap(string.gsub)('a', ..., coroutine.yield)", pattern))
          .hasMessageContaining("yield across");
      assertThat(app.eval("return string.gsub('a', ..., string.upper)", pattern))
          .containsExactly("A", 1L);
    }
  }

  @Test
  void aDateIsReadOutsideC() {
    assertThat(
            app.eval(
                """
                local date, is_in_lua = {year = 2020, month = 2, day = 3}
                local proxy = setmetatable({}, {__index = function(_, field)
                  is_in_lua = coroutine.isyieldable()
                  return date[field]
                end})
                return os.date('%F', os.time(proxy)), is_in_lua
                """))
        .containsExactly("2020-02-03", true);
  }

  @Test
  void insertShiftsALongList() {
    assertThat(
            app.eval(
                """
                local list = {}
                for i = 1, 2e6 do list[i] = i end
                table.insert(list, 2, 'new')
                return #list, list[1], list[2], list[3], list[#list]
                """))
        .containsExactly(2_000_001L, 1L, "new", 2L, 2_000_000L);
  }

  @Test
  void aFullStateCanBeEmptiedAgain() {
    app.memoryLimitBytes = 8 << 20;
    assertThatThrownBy(() -> app.eval("hoard = nil while true do hoard = {hoard} end"))
        .hasMessage("not enough memory");
    app.eval("hoard = nil collectgarbage()");
    assertThat(app.eval("return #('x'):rep(1e6)")).containsExactly(1_000_000L);
  }

  @Test
  void fibersAreBounded() {
    app.eval(
        """
        local fiber = require('fiber')
        local function spawn() fiber.new(fiber.sleep, 60) end
        repeat local spawned, reason = pcall(spawn) failure = reason until not spawned
        """);
    assertThat(app.eval("return tostring(failure)"))
        .containsExactly("Too many fibers: the limit is " + Scheduler.MAX_FIBERS);
  }

  @Test
  void closingAnswersEveryRequest() {
    app.timeLimitMillis = 0;
    var sleeping = app.send("require('fiber').sleep(600)");
    app.eval("return");
    var spinning = app.send("while true do end");
    app.application.close();
    assertThatThrownBy(sleeping::join).hasMessageContaining("has stopped");
    assertThatThrownBy(spinning::join).hasMessageContaining("has stopped");
    assertThatThrownBy(() -> app.eval("return")).hasMessageContaining("has stopped");
  }

  @Test
  void aSleepingFiberDoesNotHoldTheDynamicTurn() {
    var sleeping = app.send("box.session.user() require('fiber').sleep(600)");
    app.eval("return");
    try (var transaction = app.store.newTransaction()) {
      transaction.beginExclusive();
      transaction.commit();
    }
    assertThat(sleeping).isNotDone();
  }

  @Test
  void nothingRunsWhileTheStoreLoads() {
    app.store.setLoading(true);
    assertThatThrownBy(() -> app.eval("return")).hasMessageContaining("hasn't finished");
  }
}
