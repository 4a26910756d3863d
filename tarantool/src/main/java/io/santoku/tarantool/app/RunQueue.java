package io.santoku.tarantool.app;

import io.santoku.tarantool.app.Fiber.State;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// The order in which fibers run: those that are ready, and those that will be at some time.
final class RunQueue {
  /// About thirty years. A longer sleep has no end.
  private static final double MAX_SLEEP_SECONDS = 1e9;

  private static final long MAX_AHEAD_NANOS = 1_000_000_000;

  private final long originNanos = System.nanoTime();
  private final ArrayDeque<Fiber> ready = new ArrayDeque<>();
  private final TreeSet<Fiber> timers =
      new TreeSet<>(
          Comparator.<Fiber>comparingLong(fiber -> fiber.wakeAtNanos)
              .thenComparingLong(fiber -> fiber.id));

  /// The child runs next, and then its parent, unless others have been kept waiting for too long.
  void handOver(Fiber parent, Fiber child) {
    long since = parent.aheadSinceNanos == 0 ? now() : parent.aheadSinceNanos;
    if (now() - since > MAX_AHEAD_NANOS) {
      addLast(child);
      addLast(parent);
      return;
    }
    for (Fiber fiber : List.of(parent, child)) {
      fiber.state = State.READY;
      fiber.aheadSinceNanos = since;
      ready.addFirst(fiber);
    }
  }

  void addLast(Fiber fiber) {
    fiber.aheadSinceNanos = 0;
    fiber.state = State.READY;
    ready.addLast(fiber);
  }

  void putToSleep(Fiber fiber, double seconds) {
    fiber.state = State.SLEEPING;
    if (seconds < MAX_SLEEP_SECONDS) {
      fiber.wakeAtNanos = now() + (long) (Math.max(seconds, 0) * 1e9);
      timers.add(fiber);
    }
  }

  void wake(Fiber fiber) {
    if (fiber.state == State.SLEEPING) {
      timers.remove(fiber);
      addLast(fiber);
    }
  }

  void wakeThoseDue() {
    long now = timers.isEmpty() ? 0 : now();
    while (!timers.isEmpty() && timers.first().wakeAtNanos <= now) {
      wake(timers.first());
    }
  }

  int readyCount() {
    return ready.size();
  }

  @Nullable Fiber poll() {
    return ready.poll();
  }

  long nanosUntilNextTimer() {
    return timers.isEmpty() ? Long.MAX_VALUE : timers.first().wakeAtNanos - now();
  }

  private long now() {
    return System.nanoTime() - originNanos;
  }
}
