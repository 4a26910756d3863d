package io.santoku.tarantool.app;

import io.santoku.tarantool.app.Fiber.State;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// The order in which fibers run: those that are ready, and those that will be at some time.
final class RunQueue {
  /// About thirty years. A longer sleep has no end.
  private static final double MAX_SLEEP_SECONDS = 1e9;

  private final long originNanos = System.nanoTime();
  private final ArrayDeque<Fiber> ready = new ArrayDeque<>();
  private final TreeSet<Fiber> timers =
      new TreeSet<>(
          Comparator.<Fiber>comparingLong(fiber -> fiber.wakeAtNanos)
              .thenComparingLong(fiber -> fiber.id));

  void addFirst(Fiber fiber) {
    fiber.state = State.READY;
    ready.addFirst(fiber);
  }

  void addLast(Fiber fiber) {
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
