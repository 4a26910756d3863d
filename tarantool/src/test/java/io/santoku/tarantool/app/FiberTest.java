package io.santoku.tarantool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FiberTest {
  @AutoClose private final ApplicationFixture app = new ApplicationFixture().start(null);

  @BeforeEach
  void requireFiber() {
    app.eval("fiber = require('fiber')");
  }

  @Test
  void createRunsTheChildAtOnceAndNewRunsItAfterTheNextYield() {
    assertThat(
            app.eval(
                """
                local order = ''
                local function note(text) order = order .. text end
                fiber.new(note, 'c')
                fiber.create(function() note('a') fiber.yield() note('d') end)
                note('b')
                fiber.sleep(0.01)
                return order
                """))
        .containsExactly("abcd");
  }

  @Test
  void aSleepingRequestLetsOthersRun() {
    var waiting = app.send("gate = fiber.cond() return gate:wait(60)");
    app.eval("gate:signal()");
    assertThat(waiting.join()).containsExactly(true);
    assertThat(app.eval("return gate:wait(0.001)")).containsExactly(false);
  }

  @Test
  void yieldsPassThroughPcallAndCoroutines() {
    assertThat(
            app.eval(
                """
                local inner = coroutine.wrap(function(a)
                  fiber.sleep(0.001)
                  local b = coroutine.yield(a + 1)
                  pcall(fiber.yield)
                  return b * 2
                end)
                return coroutine.wrap(function() return inner(1), inner(5) end)()
                """))
        .containsExactly(2L, 10L);
  }

  @Test
  void aCoroutineInWhichAFiberSleepsCannotBeResumedByAnother() {
    assertThat(
            app.eval(
                """
                local thread = coroutine.create(function() fiber.sleep(60) end)
                fiber.create(coroutine.resume, thread)
                return coroutine.resume(thread)
                """))
        .containsExactly(false, "cannot resume non-suspended coroutine");
  }

  @Test
  void aYieldInsideASortIsRefused() {
    assertThatThrownBy(() -> app.eval("table.sort({1, 2}, coroutine.wrap(fiber.yield))"))
        .hasMessageContaining("cannot yield here");
  }

  @Test
  void joinGivesResultsOrTheError() {
    assertThat(
            app.eval(
                """
                local function joined(body)
                  local child = fiber.new(body)
                  child:set_joinable(true)
                  return {child:join()}
                end
                return joined(function() fiber.sleep(0.001) return 1, 2 end),
                  joined(function() error('no', 0) end)
                """))
        .containsExactly(List.of(true, 1L, 2L), List.of(false, "no"));
  }

  @Test
  void cancelEndsAWaitAndWakeupEndsASleep() {
    assertThat(
            app.eval(
                """
                local channel, failure = fiber.channel(), nil
                local reader = fiber.create(function() failure = select(2, pcall(channel.get, channel)) end)
                local sleeper = fiber.create(fiber.sleep, 60)
                local before = sleeper:status()
                reader:cancel()
                fiber.find(sleeper:id()):wakeup()
                fiber.sleep(0.001)
                return tostring(failure), channel:has_readers(), before, sleeper:status()
                """))
        .containsExactly("fiber is cancelled", false, "suspended", "dead");
  }

  @Test
  void aFiberHasANameAndStorageOfItsOwn() {
    assertThat(
            app.eval(
                """
                fiber.name('parent')
                fiber.self().storage.mark = 1
                local seen
                fiber.create(function() seen = fiber.self().storage.mark end)
                collectgarbage()
                return fiber.self():name(), fiber.self().storage.mark, seen == nil
                """))
        .containsExactly("parent", 1L, true);
  }

  @Test
  void aChannelKeepsOrderAndHoldsWritersBack() {
    assertThat(
            app.eval(
                """
                local channel, written, read = fiber.channel(2), 0, {}
                fiber.create(function() for i = 1, 5 do channel:put(i) written = i end end)
                local held_at, timed_out = written, channel:put(9, 0.001)
                for i = 1, 5 do read[i] = channel:get() end
                return held_at, timed_out, read, channel:get(0) == nil
                """))
        .containsExactly(2L, false, List.of(1L, 2L, 3L, 4L, 5L), true);
  }

  @Test
  void closingAChannelReleasesItsWriters() {
    assertThat(
            app.eval(
                """
                local channel = fiber.channel()
                fiber.new(channel.close, channel)
                return channel:put(1), channel:is_closed()
                """))
        .containsExactly(false, true);
  }
}
