package io.santoku.cluster.threads;

import com.alipay.sofa.jraft.core.Scheduler;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/// Runs tasks a little early, on a common beat. So many groups' heartbeats wake each thread on
/// their way once, and leave in few writes.
record AlignedScheduler(Scheduler real) implements Scheduler {
  static final long BEAT_NANOS = 125_000_000;

  /// Up to the last beat before the delay ends, unless that would more than halve it.
  static long align(long nowNanos, long delayNanos) {
    long pastBeatNanos = Math.floorMod(nowNanos + delayNanos, BEAT_NANOS);
    return pastBeatNanos <= delayNanos / 2 ? delayNanos - pastBeatNanos : delayNanos;
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return real.schedule(task, alignedNanos(delay, unit), TimeUnit.NANOSECONDS);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long firstDelay, long period, TimeUnit unit) {
    return real.scheduleAtFixedRate(
        task, alignedNanos(firstDelay, unit), unit.toNanos(period), TimeUnit.NANOSECONDS);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long firstDelay, long delay, TimeUnit unit) {
    return real.scheduleWithFixedDelay(task, firstDelay, delay, unit);
  }

  @Override
  public void shutdown() {
    real.shutdown();
  }

  /// JRaft counts in whole milliseconds, which could put a task that is due on a beat just before
  /// it, and so on the one before.
  private static long alignedNanos(long delay, TimeUnit unit) {
    return align(System.nanoTime(), unit.toNanos(delay) + TimeUnit.MILLISECONDS.toNanos(2));
  }
}
