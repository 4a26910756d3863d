package io.santoku.bench;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/// How long a cache line takes to pass between two threads. A virtual machine's cores may share a
/// cache one moment and not the next, and every lock pays the difference.
final class CoreDistance {
  private static final long MEASURED_NANOS = 20_000_000;
  private static final int SPINS_PER_LOOK_AT_CLOCK = 1 << 12;

  private CoreDistance() {}

  static double nanos(ExecutorService twoThreads) throws ExecutionException, InterruptedException {
    var passes = new AtomicLong();
    long endNanos = System.nanoTime() + MEASURED_NANOS;
    Future<?> first = twoThreads.submit(() -> play(passes, 0, endNanos));
    Future<?> second = twoThreads.submit(() -> play(passes, 1, endNanos));
    first.get();
    second.get();
    return (double) MEASURED_NANOS / Math.max(passes.get(), 1);
  }

  private static void play(AtomicLong passes, int side, long endNanos) {
    while (System.nanoTime() - endNanos < 0) {
      for (int spin = 0; spin < SPINS_PER_LOOK_AT_CLOCK; spin++) {
        long seen = passes.get();
        if ((seen & 1) == side) {
          passes.setRelease(seen + 1);
        }
      }
    }
  }
}
