package io.santoku.tarantool.app;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.effect.Journal;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.lua.Interpreter;
import io.santoku.lua.LuaStack;
import io.santoku.tarantool.app.Fiber.State;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// The application's thread, which runs one fiber at a time, a *step* from one yield to the next.
///
/// The queues are here and not in Lua, because stopping a fiber unwinds all the Lua that is
/// running, at any instruction. Each step is a call to `scheduler.lua`, whose results say what the
/// fiber waits for. Only [#start], [#submit], [#post] and [#close] are for other threads.
final class Scheduler {
  static final int MAX_FIBERS = 32_768;

  private static final System.Logger LOG = System.getLogger(Application.class.getName());
  private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(5);
  private static final long FIRST_FIBER_ID = 101;
  private static final int MAX_POSTS_PER_ROUND = 1024;

  // A full state must still be able to run the code that would free some of it.
  private static final long HEADROOM_PER_STEP_BYTES = 256 << 10;
  private static final long MAX_HEADROOM_BYTES = 4 << 20;

  /// How a step ends, in the order of the constants in `scheduler.lua`.
  private enum Outcome {
    SLEEP,
    AWAIT_LOG,
    HAND_OVER,
    SUCCEEDED,
    FAILED
  }

  private static final List<Outcome> OUTCOMES = List.of(Outcome.values());

  private final Catalog catalog;
  private final Application.Host host;
  private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();
  private final Map<Long, Fiber> fibers = new HashMap<>();
  private final RunQueue queue = new RunQueue();
  private volatile @Nullable Thread thread;
  private volatile @Nullable Watchdog startedWatchdog;
  private volatile boolean isClosing;
  private volatile boolean hasEnded;
  private @Nullable Fiber running;
  private long nextId = FIRST_FIBER_ID;

  Scheduler(Catalog catalog, Application.Host host) {
    this.catalog = catalog;
    this.host = host;
  }

  /// Blocks until everything is installed.
  void start(List<Application.Extension> extensions) {
    var installed = new CompletableFuture<Boolean>();
    Thread started =
        Thread.ofPlatform()
            .name("santoku-app")
            .daemon()
            .stackSize(Interpreter.STACK_BYTES)
            .unstarted(() -> live(extensions, installed));
    thread = started;
    started.start();
    try {
      installed.join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }

  void submit(Request request) {
    post(() -> admit(request));
    if (hasEnded) {
      refuseTheRest();
    }
  }

  void post(Runnable action) {
    inbox.add(action);
    LockSupport.unpark(thread);
  }

  void close() {
    isClosing = true;
    Watchdog watchdog = startedWatchdog;
    if (watchdog != null) {
      watchdog.close();
    }
    Thread started = thread;
    LockSupport.unpark(started);
    try {
      if (started != null && !started.join(SHUTDOWN_PATIENCE)) {
        LOG.log(WARNING, "The application is stuck outside Lua, and is left behind");
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  Fiber running() {
    return Objects.requireNonNull(running, "no fiber is running");
  }

  /// A child of the running fiber, which sleeps until it is woken or handed over to.
  Fiber spawn() {
    if (fibers.size() >= MAX_FIBERS) {
      throw tooManyFibers();
    }
    var child = new Fiber(nextId++, running().caller, null);
    child.sessionUserId = running().sessionUserId;
    child.effectiveUserId = running().effectiveUserId;
    child.state = State.SLEEPING;
    fibers.put(child.id, child);
    return child;
  }

  void wake(long id) {
    Fiber fiber = fibers.get(id);
    if (fiber != null) {
      queue.wake(fiber);
    }
  }

  private void live(List<Application.Extension> extensions, CompletableFuture<Boolean> installed) {
    try (var bridge = new Bridge();
        var watchdog = new Watchdog(bridge.interpreter, host::timeLimitMillis);
        var turn = new Turn(catalog, host, watchdog, () -> isClosing);
        var modules = new Modules(this, catalog, host, turn, watchdog)) {
      startedWatchdog = watchdog;
      watchdog.start();
      bridge.install(Scheduler.class, "main", modules.functions());
      var stepper = new Stepper(bridge, watchdog, turn);
      var environment = new Environment(this, catalog, bridge, turn);
      try {
        extensions.forEach(extension -> extension.install(environment));
        installed.complete(true);
        while (!isClosing) {
          runRound(stepper);
        }
      } finally {
        turn.end();
        extensions.forEach(Application.Extension::close);
      }
    } catch (RuntimeException | Error failure) {
      if (!installed.completeExceptionally(failure)) {
        LOG.log(ERROR, "The application server has failed", failure);
      }
    } finally {
      isClosing = true;
      List.copyOf(fibers.values()).forEach(fiber -> fail(fiber, stopped()));
      hasEnded = true;
      refuseTheRest();
    }
  }

  private void runRound(Stepper stepper) {
    Runnable posted;
    for (int i = 0; i < MAX_POSTS_PER_ROUND && (posted = inbox.poll()) != null; i++) {
      posted.run();
    }
    queue.wakeThoseDue();
    if (queue.readyCount() == 0 && inbox.isEmpty()) {
      LockSupport.parkNanos(queue.nanosUntilNextTimer());
    }
    Fiber fiber;
    for (int left = queue.readyCount(); left > 0 && !isClosing; left--) {
      if ((fiber = queue.poll()) != null) {
        stepper.step(fiber);
      }
    }
  }

  private synchronized void refuseTheRest() {
    for (Runnable posted; (posted = inbox.poll()) != null; ) {
      posted.run();
    }
  }

  private void admit(Request request) {
    var fiber = new Fiber(nextId++, request.caller(), request);
    // A session's end is never refused, or its storage would stay for good.
    if (isClosing || (fibers.size() >= MAX_FIBERS && request.kind() != Request.Kind.DISCONNECT)) {
      fail(fiber, isClosing ? stopped() : tooManyFibers());
    } else {
      fibers.put(fiber.id, fiber);
      queue.addLast(fiber);
    }
  }

  private void awaitLog(Fiber fiber) {
    Journal journal = catalog.store().journal();
    if (journal == null || journal.safePosition() >= fiber.position) {
      queue.addLast(fiber);
      return;
    }
    fiber.state = State.AWAITING_LOG;
    journal.whenSafe(
        fiber.position,
        () ->
            post(() -> {
              if (fiber.state == State.AWAITING_LOG) {
                queue.addLast(fiber);
              }
            }));
  }

  private void fail(Fiber fiber, BoxException error) {
    Procedures.Completion completion = bury(fiber);
    if (completion != null) {
      completion.failed(error, fiber.position);
    } else if (!isClosing) {
      LOG.log(WARNING, "Fiber " + fiber.id + " has failed: " + error.text());
    }
  }

  private Procedures.@Nullable Completion bury(Fiber fiber) {
    fiber.state = State.DEAD;
    fibers.remove(fiber.id);
    if (fiber.task != null) {
      fiber.task.cancel(true);
    }
    return fiber.request == null ? null : fiber.request.completion();
  }

  private static BoxException tooManyFibers() {
    return ErrorCode.PROC_LUA.with("Too many fibers: the limit is " + MAX_FIBERS);
  }

  private static BoxException stopped() {
    return ErrorCode.PROC_LUA.with("The application server has stopped");
  }

  /// Runs steps, within the limits on time and memory.
  private final class Stepper {
    private final Bridge bridge;
    private final LuaStack stack;
    private final Watchdog watchdog;
    private final Turn turn;
    private final int stepFunction;
    private final int abortFunction;

    /// Takes the result of `main.lua` off the stack.
    Stepper(Bridge bridge, Watchdog watchdog, Turn turn) {
      this.bridge = bridge;
      this.stack = bridge.stack;
      this.watchdog = watchdog;
      this.turn = turn;
      stack.pushElement(1, 1);
      this.stepFunction = stack.keep();
      stack.pushElement(1, 2);
      this.abortFunction = stack.keep();
      stack.resize(0);
    }

    void step(Fiber fiber) {
      running = fiber;
      fiber.state = State.RUNNING;
      limitMemory();
      int arguments = pushStep(fiber);
      watchdog.begin(fiber.carriedNanos);
      fiber.carriedNanos = 0;
      boolean returned = bridge.interpreter.call(arguments, 3);
      boolean wasInterrupted = watchdog.end();
      fiber.position = Math.max(fiber.position, turn.end());
      if (returned) {
        follow(fiber);
      } else {
        abort(fiber, wasInterrupted ? interruption() : ErrorCode.PROC_LUA.with(stack.unicode(1)));
      }
      stack.resize(0);
      running = null;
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

    private void follow(Fiber fiber) {
      switch (OUTCOMES.get((int) stack.number(1))) {
        case SLEEP -> queue.putToSleep(fiber, stack.number(2));
        case AWAIT_LOG -> awaitLog(fiber);
        case HAND_OVER -> {
          fiber.carriedNanos = watchdog.spentNanos();
          queue.addFirst(fiber);
          queue.addFirst(Objects.requireNonNull(fibers.get((long) stack.number(2))));
        }
        case SUCCEEDED -> {
          Procedures.Completion completion = bury(fiber);
          if (completion != null) {
            completion.succeeded(stack.byteArray(2), fiber.position);
          }
        }
        case FAILED ->
            fail(fiber, new BoxException((int) (long) stack.number(2), stack.unicode(3)));
      }
    }

    /// Has Lua forget a fiber that could not end by itself.
    private void abort(Fiber fiber, BoxException reason) {
      stack.resize(0);
      bridge.interpreter.setMaxBytes(bridge.interpreter.usedBytes() + MAX_HEADROOM_BYTES);
      stack.pushKept(abortFunction);
      stack.push((double) fiber.id);
      stack.pushUnicode(reason.text());
      watchdog.begin(0);
      bridge.interpreter.call(2, 0);
      watchdog.end();
      fiber.position = Math.max(fiber.position, turn.end());
      fail(fiber, reason);
    }

    private BoxException interruption() {
      return isClosing
          ? stopped()
          : ErrorCode.PROC_LUA.with(
              "The fiber ran for more than %d ms without yielding (app-time-limit)"
                  .formatted(host.timeLimitMillis()));
    }

    private void limitMemory() {
      long limit = host.memoryLimitBytes();
      long wanted = bridge.interpreter.usedBytes() + HEADROOM_PER_STEP_BYTES;
      bridge.interpreter.setMaxBytes(
          limit <= 0 || limit > Long.MAX_VALUE - MAX_HEADROOM_BYTES
              ? Long.MAX_VALUE
              : Math.clamp(wanted, limit, limit + MAX_HEADROOM_BYTES));
    }
  }
}
