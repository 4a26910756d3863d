package io.santoku.wire;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/// Waits for what a server does in its own time.
public final class Eventually {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration PAUSE = Duration.ofMillis(10);

  private Eventually() {}

  /// Repeats the assertions until they hold, and fails with their last error if they never do.
  public static void eventually(Runnable assertions) {
    eventually(PATIENCE, assertions);
  }

  /// Likewise, for what may take longer than half a minute.
  public static void eventually(Duration patience, Runnable assertions) {
    long startNanos = System.nanoTime();
    while (true) {
      try {
        assertions.run();
        return;
      } catch (AssertionError notYet) {
        if (System.nanoTime() - startNanos > patience.toNanos()) {
          throw notYet;
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
  }
}
