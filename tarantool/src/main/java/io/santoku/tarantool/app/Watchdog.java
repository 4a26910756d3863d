package io.santoku.tarantool.app;

import io.santoku.lua.LastingInterpreter;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/// Interrupts Lua that runs for too long, from a thread that sleeps while none runs. Thread-safe.
final class Watchdog implements AutoCloseable {
  private static final long PERIOD_MILLIS = 10;

  private final LastingInterpreter interpreter;
  private final LongSupplier limitMillis;
  private boolean isWatching;
  private boolean isAsleep;
  private boolean isClosed;
  private boolean isPaused;
  private long startNanos;
  private volatile boolean hasFired;

  Watchdog(LastingInterpreter interpreter, LongSupplier limitMillis) {
    this.interpreter = interpreter;
    this.limitMillis = limitMillis;
  }

  void start() {
    Thread.ofPlatform().name("santoku-app-watchdog").daemon().start(this::watch);
  }

  /// `spentNanos` counts as already used.
  synchronized void begin(long spentNanos) {
    startNanos = System.nanoTime() - spentNanos;
    isWatching = true;
    if (isClosed) {
      fire();
    } else if (isAsleep) {
      isAsleep = false;
      notifyAll();
    }
  }

  /// Lets Lua run again, and returns whether it had been interrupted.
  synchronized boolean end() {
    isWatching = false;
    if (!hasFired) {
      return false;
    }
    hasFired = false;
    interpreter.resume();
    return true;
  }

  boolean hasFired() {
    return hasFired;
  }

  synchronized long spentNanos() {
    return System.nanoTime() - startNanos;
  }

  /// Runs a wait that is no fault of the Lua code.
  void excuse(Runnable wait) {
    long spent;
    synchronized (this) {
      spent = spentNanos();
      isPaused = true;
    }
    try {
      wait.run();
    } finally {
      synchronized (this) {
        isPaused = false;
        startNanos = System.nanoTime() - spent;
      }
    }
  }

  /// Interrupts whatever runs now or later.
  @Override
  public synchronized void close() {
    isClosed = true;
    if (isWatching) {
      fire();
    }
    notifyAll();
  }

  private synchronized void watch() {
    try {
      while (!isClosed) {
        long limit = TimeUnit.MILLISECONDS.toNanos(limitMillis.getAsLong());
        if (isWatching && !isPaused && limit > 0 && spentNanos() > limit) {
          fire();
        }
        isAsleep = !isWatching && spentNanos() > TimeUnit.SECONDS.toNanos(1);
        wait(isAsleep ? 0 : PERIOD_MILLIS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void fire() {
    hasFired = true;
    interpreter.interrupt();
  }
}
