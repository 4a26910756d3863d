package io.santoku.console.monitoring;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;

/// Tells whether every event loop still runs what it is given. Thread-safe.
final class Pulse {
  private final List<Executor> loops;
  private CountDownLatch beat = new CountDownLatch(0);

  Pulse(List<Executor> loops) {
    this.loops = loops;
  }

  boolean beatsWithin(Duration patience) {
    try {
      return nextBeat().await(patience.toNanos(), NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /// Probes share one that is under way, so that tasks do not pile up on a loop that is stuck.
  private synchronized CountDownLatch nextBeat() {
    if (beat.getCount() == 0) {
      var next = new CountDownLatch(loops.size());
      loops.forEach(loop -> loop.execute(next::countDown));
      beat = next;
    }
    return beat;
  }
}
