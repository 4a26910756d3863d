package io.santoku.engine;

/// Waiting for threads, where giving up would mean unmapping memory that they still use.
public final class Threads {
  private Threads() {}

  /// Waits for a thread to end. An interrupt is kept for the caller.
  public static void joinUninterruptibly(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
