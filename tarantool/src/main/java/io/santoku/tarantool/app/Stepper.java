package io.santoku.tarantool.app;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.lua.LastingInterpreter;
import io.santoku.lua.LuaStack;
import java.util.concurrent.CompletableFuture;

/// Runs a fiber up to its next yield, within the limits on time and memory, and commits what it
/// did.
final class Stepper {
  /// How a step ends, in the order of the constants in `scheduler.lua`.
  sealed interface Outcome {}

  record Sleep(double seconds) implements Outcome {}

  record AwaitLog() implements Outcome {}

  record HandOver(long childId) implements Outcome {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Success(byte[] results) implements Outcome {}

  record Failure(BoxException error) implements Outcome {}

  // A full state must still be able to run the code that would free some of it.
  private static final long HEADROOM_PER_STEP_BYTES = 256 << 10;
  private static final long MAX_HEADROOM_BYTES = 4 << 20;

  private final LastingInterpreter interpreter;
  private final LuaStack stack;
  private final Application.Host host;
  private final Watchdog watchdog;
  private final Turn turn;
  private final int stepFunction;
  private final int abortFunction;
  private long liveBytes;

  /// Takes the result of `main.lua` off the stack.
  Stepper(Bridge bridge, Application.Host host, Watchdog watchdog, Turn turn) {
    this.interpreter = bridge.interpreter;
    this.stack = bridge.stack;
    this.host = host;
    this.watchdog = watchdog;
    this.turn = turn;
    stack.pushElement(1, 1);
    this.stepFunction = stack.keep();
    stack.pushElement(1, 2);
    this.abortFunction = stack.keep();
    stack.resize(0);
  }

  Outcome step(Fiber fiber) {
    limitMemory();
    int arguments = pushStep(fiber);
    watchdog.begin(fiber.carriedNanos);
    fiber.carriedNanos = 0;
    boolean returned = interpreter.call(arguments, 3);
    boolean wasInterrupted = watchdog.end();
    commit(fiber);
    Outcome outcome =
        returned
            ? readOutcome(fiber)
            : abort(fiber, wasInterrupted ? overTime() : ErrorCode.PROC_LUA.with(stack.unicode(1)));
    stack.resize(0);
    return outcome;
  }

  private int pushStep(Fiber fiber) {
    stack.pushKept(stepFunction);
    stack.push((double) fiber.id);
    Request request = fiber.hasStarted ? null : fiber.request;
    fiber.hasStarted = true;
    if (request == null) {
      return 1;
    }
    stack.push(request.kind().ordinal() + 1);
    stack.push(request.subject());
    stack.push(request.arguments());
    return 4;
  }

  private Outcome readOutcome(Fiber fiber) {
    return switch ((int) stack.number(1)) {
      case 0 -> new Sleep(stack.number(2));
      case 1 -> new AwaitLog();
      case 2 -> {
        fiber.carriedNanos = watchdog.spentNanos();
        yield new HandOver((long) stack.number(2));
      }
      case 3 -> new Success(stack.byteArray(2));
      default -> new Failure(new BoxException((int) (long) stack.number(2), stack.unicode(3)));
    };
  }

  /// Has Lua forget a fiber that could not end by itself.
  private Outcome abort(Fiber fiber, BoxException reason) {
    stack.resize(0);
    interpreter.setMaxBytes(interpreter.usedBytes() + MAX_HEADROOM_BYTES);
    stack.pushKept(abortFunction);
    stack.push((double) fiber.id);
    stack.pushUnicode(reason.text());
    watchdog.begin(0);
    interpreter.call(2, 0);
    watchdog.end();
    commit(fiber);
    return new Failure(reason);
  }

  private void commit(Fiber fiber) {
    fiber.position = Math.max(fiber.position, turn.end());
    fiber.wasUnsafe = turn.wasUnsafe();
    CompletableFuture<?> adoption = turn.takeAdoption(fiber);
    if (adoption != null) {
      CompletableFuture<?> earlier = fiber.adoption;
      fiber.adoption = earlier == null ? adoption : CompletableFuture.allOf(earlier, adoption);
    }
  }

  private BoxException overTime() {
    return ErrorCode.PROC_LUA.with(
        "The fiber ran for more than %d ms without yielding (app-time-limit)"
            .formatted(host.timeLimitMillis()));
  }

  private void limitMemory() {
    long limit = host.memoryLimitBytes();
    if (limit <= 0 || limit > Long.MAX_VALUE - MAX_HEADROOM_BYTES) {
      interpreter.setMaxBytes(Long.MAX_VALUE);
      return;
    }
    long used = interpreter.usedBytes();
    liveBytes = Math.min(liveBytes, used);
    // Left to itself, the collector would wait until the heap had doubled.
    if (used > Math.max(limit - limit / 4, liveBytes + limit / 16)) {
      interpreter.collectGarbage();
      used = interpreter.usedBytes();
      liveBytes = used;
    }
    interpreter.setMaxBytes(
        Math.clamp(used + HEADROOM_PER_STEP_BYTES, limit, limit + MAX_HEADROOM_BYTES));
  }
}
