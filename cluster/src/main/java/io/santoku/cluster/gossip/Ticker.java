package io.santoku.cluster.gossip;

import static java.lang.System.Logger.Level.ERROR;

import io.santoku.engine.Threads;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/// A thread that does its round every so often, and at once when it is woken. Thread-safe.
public final class Ticker implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Ticker.class.getName());

  private final Thread thread;
  private final Duration period;
  private final Runnable round;
  private final Semaphore wakes = new Semaphore(0);
  private volatile boolean isClosed;

  public Ticker(String name, Duration period, Runnable round) {
    this.thread = new Thread(this::run, name);
    this.period = period;
    this.round = round;
  }

  public void start() {
    thread.start();
  }

  public void wake() {
    if (wakes.availablePermits() == 0) {
      wakes.release();
    }
  }

  public boolean isClosed() {
    return isClosed;
  }

  /// Returns when the last round has ended. It is not interrupted, which would close its files.
  @Override
  public void close() {
    isClosed = true;
    wakes.release();
    Threads.joinUninterruptibly(thread);
  }

  private void run() {
    String lastFailure = "";
    while (!isClosed) {
      try {
        round.run();
      } catch (RuntimeException e) {
        if (!e.toString().equals(lastFailure)) {
          lastFailure = e.toString();
          LOG.log(ERROR, thread.getName() + " has failed, and keeps trying", e);
        }
      }
      try {
        var _ = wakes.tryAcquire(period.toNanos(), TimeUnit.NANOSECONDS);
      } catch (InterruptedException _) {
        return;
      }
      wakes.drainPermits();
    }
  }
}
