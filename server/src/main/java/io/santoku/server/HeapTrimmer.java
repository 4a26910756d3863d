package io.santoku.server;

import java.util.concurrent.locks.LockSupport;

/// Gives back the heap that a large statement or transaction has left behind. For a JVM that is the
/// server's alone.
///
/// The collector would rather grow the old generation to its limit than collect it, and that makes
/// every young collection slower too.
final class HeapTrimmer {
  private static final long POLL_NANOS = 1_000_000_000;
  private static final long SLACK_BYTES = 64 << 20;

  private final Runtime runtime = Runtime.getRuntime();
  private long bytesAfterTrim;
  private long bytesAtLastLook;

  private HeapTrimmer() {}

  static void start() {
    Thread.ofPlatform().name("santoku-heap").daemon().start(new HeapTrimmer()::watch);
  }

  private void watch() {
    while (!Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(POLL_NANOS);
      long bytes = runtime.totalMemory();
      // While it is still growing, most of it is in use.
      if (bytes == bytesAtLastLook && bytes > 2 * bytesAfterTrim + SLACK_BYTES) {
        System.gc();
        bytesAfterTrim = runtime.totalMemory();
      }
      bytesAtLastLook = bytes;
    }
  }
}
