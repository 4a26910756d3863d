package io.santoku.engine;

import java.time.Duration;

/// Waiting for threads, where giving up would mean unmapping memory that they still use.
public final class Threads {
  private Threads() {}

  /// Waits for a thread to end. An interrupt is kept for the caller.
  public static void joinUninterruptibly(Thread thread) {
    joinUninterruptibly(thread, Duration.ofDays(1), () -> {});
  }

  /// The same, with something to do at intervals meanwhile.
  public static void joinUninterruptibly(Thread thread, Duration interval, Runnable meanwhile) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        if (!thread.join(interval)) {
          meanwhile.run();
        }
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
