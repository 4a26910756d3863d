package io.santoku.tarantool.app;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.effect.Journal;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.lua.Interpreter;
import io.santoku.tarantool.app.Fiber.State;
import java.time.Duration;
import java.util.ArrayList;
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
/// fiber waits for. Only the starts, [#submit], [#post] and [#close] are for other threads.
final class Scheduler {
  static final int MAX_FIBERS = 32_768;

  private static final System.Logger LOG = System.getLogger(Application.class.getName());
  private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(5);
  private static final long FIRST_FIBER_ID = 101;
  private static final int MAX_POSTS_PER_ROUND = 1024;
  private static final long PAUSE_POLL_NANOS = 1_000_000;

  volatile boolean hasConnectTriggers;

  /// Null but while a shard's application starts. It is set before any request is submitted.
  volatile @Nullable StartGate gate;

  private final Catalog catalog;
  private final Application.Host host;
  private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();
  private final Map<Long, Fiber> fibers = new HashMap<>();
  private final RunQueue queue = new RunQueue();

  /// Those that are ready, and wait for a pause to end.
  private final List<Fiber> paused = new ArrayList<>();

  /// By the running step, which may be stopped before it wakes them.
  private final List<Fiber> spawned = new ArrayList<>();

  private volatile @Nullable Thread thread;
  private volatile @Nullable Watchdog startedWatchdog;
  private volatile boolean isClosing;
  private volatile boolean hasEnded;
  private @Nullable List<Application.Extension> awaitingDemand;
  private @Nullable Fiber running;
  private long nextId = FIRST_FIBER_ID;

  /// The latest position that any spawned fiber had when it ended.
  private long endedPosition;

  Scheduler(Catalog catalog, Application.Host host) {
    this.catalog = catalog;
    this.host = host;
  }

  /// Blocks until everything is installed.
  void start(List<Application.Extension> extensions) {
    var installed = new CompletableFuture<Boolean>();
    synchronized (this) {
      if (isClosing) {
        throw stopped();
      }
      startThread(extensions, installed);
    }
    try {
      installed.join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }

  /// Leaves the start to the first request, which waits in the inbox meanwhile.
  synchronized void startOnDemand(List<Application.Extension> extensions) {
    awaitingDemand = extensions;
  }

  void submit(Request request) {
    submit(request, true);
  }

  void submit(Request request, boolean mindsGate) {
    post(() -> {
      StartGate closed = gate;
      if (closed == null || !mindsGate || !closed.holds(request)) {
        admit(request);
      }
    });
    if (hasEnded) {
      refuseTheRest();
    }
  }

  void post(Runnable action) {
    inbox.add(action);
    if (thread == null) {
      meetDemand();
    }
    LockSupport.unpark(thread);
  }

  void close() {
    synchronized (this) {
      isClosing = true;
      if (thread == null) {
        hasEnded = true;
        refuseTheRest();
      }
    }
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

  void checkTime() {
    Watchdog watchdog = startedWatchdog;
    if (watchdog != null && watchdog.hasFired()) {
      throw ErrorCode.PROC_LUA.with("The fiber has run out of time (app-time-limit)");
    }
  }

  /// Lets requests in, or with false holds them again, while there is a gate.
  void setGateOpen(boolean isOpen) {
    StartGate present = gate;
    if (present != null) {
      present.setOpen(isOpen, this::admit);
    }
  }

  void removeGate() {
    setGateOpen(true);
    gate = null;
    catalog.setAwaitsTriggers(false);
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
    spawned.add(child);
    return child;
  }

  /// The running fiber has learnt a child's results, and so depends on what that has seen.
  void joined() {
    running().position = Math.max(running().position, endedPosition);
  }

  void wake(long id) {
    Fiber fiber = fibers.get(id);
    if (fiber != null) {
      queue.wake(fiber);
    }
  }

  private synchronized void meetDemand() {
    if (awaitingDemand != null && thread == null && !isClosing) {
      // Nobody waits for the outcome, so a failure is logged.
      startThread(awaitingDemand, CompletableFuture.completedFuture(true));
    }
  }

  private void startThread(
      List<Application.Extension> extensions, CompletableFuture<Boolean> installed) {
    Thread started =
        Thread.ofPlatform()
            .name("santoku-app")
            .daemon()
            .stackSize(Interpreter.STACK_BYTES)
            .unstarted(() -> live(extensions, installed));
    thread = started;
    started.start();
  }

  private void live(List<Application.Extension> extensions, CompletableFuture<Boolean> installed) {
    try (var bridge = new Bridge();
        var watchdog = new Watchdog(bridge.interpreter, host::timeLimitMillis);
        var turn = new Turn(catalog, host, watchdog, () -> isClosing, this::running);
        var modules = new Modules(this, catalog, host, turn, watchdog)) {
      startedWatchdog = watchdog;
      watchdog.start();
      bridge.install(Scheduler.class, "main", modules.functions());
      var stepper = new Stepper(bridge, host, watchdog, turn);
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
      setGateOpen(true);
      hasEnded = true;
      refuseTheRest();
    }
  }

  private void runRound(Stepper stepper) {
    Runnable posted;
    for (int i = 0; i < MAX_POSTS_PER_ROUND && (posted = inbox.poll()) != null; i++) {
      posted.run();
    }
    if (!paused.isEmpty() && !host.isPaused()) {
      paused.forEach(queue::addLast);
      paused.clear();
    }
    StartGate closed = gate;
    if (closed != null) {
      closed.refuseOverdue(this::admit);
    }
    queue.wakeThoseDue();
    if (queue.readyCount() == 0 && inbox.isEmpty()) {
      boolean polls = !paused.isEmpty() || (closed != null && closed.isAwaited());
      LockSupport.parkNanos(polls ? PAUSE_POLL_NANOS : queue.nanosUntilNextTimer());
    }
    Fiber fiber;
    for (int left = queue.readyCount();
        left > 0 && !isClosing && (fiber = queue.poll()) != null;
        left--) {
      // A new request is not passed over, since requests must start in order.
      if (host.isPaused() && (fiber.hasStarted || fiber.request == null)) {
        paused.add(fiber);
        continue;
      }
      running = fiber;
      fiber.state = State.RUNNING;
      follow(fiber, stepper.step(fiber));
      spawned.forEach(queue::wake);
      spawned.clear();
      running = null;
    }
  }

  private void follow(Fiber fiber, Stepper.Outcome outcome) {
    CompletableFuture<?> adoption = fiber.adoption;
    if (adoption != null
        && (outcome instanceof Stepper.AwaitLog || outcome instanceof Stepper.Success)) {
      awaitAdoption(fiber, adoption, outcome);
      return;
    }
    switch (outcome) {
      case Stepper.Sleep(double seconds) -> queue.putToSleep(fiber, seconds);
      case Stepper.AwaitLog() -> awaitLog(fiber);
      case Stepper.HandOver(long childId) ->
          queue.handOver(fiber, Objects.requireNonNull(fibers.get(childId)));
      case Stepper.Success(byte[] results) -> {
        Procedures.Completion completion = bury(fiber);
        if (completion != null) {
          completion.succeeded(results, fiber.position);
        }
      }
      case Stepper.Failure(BoxException error) -> fail(fiber, isClosing ? stopped() : error);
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

  private void awaitAdoption(Fiber fiber, CompletableFuture<?> adoption, Stepper.Outcome then) {
    fiber.adoption = null;
    fiber.state = State.AWAITING_LOG;
    var _ =
        adoption.whenComplete((_, failure) ->
            post(() -> {
              if (fiber.state != State.AWAITING_LOG) {
                return;
              }
              Throwable cause =
                  failure instanceof CompletionException ? failure.getCause() : failure;
              fiber.refusal = (BoxException) cause;
              follow(
                  fiber,
                  fiber.refusal != null && then instanceof Stepper.Success
                      ? new Stepper.Failure(fiber.refusal)
                      : then);
            }));
  }

  private void awaitLog(Fiber fiber) {
    Journal journal = catalog.store().journal();
    long position = fiber.position;
    if (journal == null || journal.safePosition() >= position) {
      fiber.isInDoubt = journal != null && fiber.wasUnsafe && journal.isInDoubt(position);
      queue.addLast(fiber);
      return;
    }
    fiber.state = State.AWAITING_LOG;
    journal.whenSafe(
        position,
        () -> {
          boolean isInDoubt = journal.isInDoubt(position);
          post(() -> {
            if (fiber.state == State.AWAITING_LOG) {
              fiber.isInDoubt = isInDoubt;
              queue.addLast(fiber);
            }
          });
        });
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
    if (fiber.request == null) {
      endedPosition = Math.max(endedPosition, fiber.position);
      return null;
    }
    return fiber.request.completion();
  }

  private static BoxException tooManyFibers() {
    return ErrorCode.PROC_LUA.with("Too many fibers: the limit is " + MAX_FIBERS);
  }

  private static BoxException stopped() {
    return ErrorCode.PROC_LUA.with("The application server has stopped");
  }
}
