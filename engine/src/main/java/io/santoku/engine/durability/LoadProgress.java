package io.santoku.engine.durability;

import static java.lang.System.Logger.Level.INFO;

import java.util.concurrent.CancellationException;

/// How far recovery has come. One thread advances it, and any may look.
public final class LoadProgress {
  private static final System.Logger LOG = System.getLogger(LoadProgress.class.getName());

  private static final long REPORT_NANOS = 1_000_000_000;

  private volatile long startedNanos = System.nanoTime();
  private long reportedNanos = startedNanos;
  private volatile long totalBytes;
  private volatile long loadedBytes;
  private volatile boolean cancelled;

  public long totalBytes() {
    return totalBytes;
  }

  public long loadedBytes() {
    return loadedBytes;
  }

  public double percent() {
    return Math.min(100.0 * loadedBytes / Math.max(totalBytes, 1), 100);
  }

  public long elapsedMillis() {
    return (System.nanoTime() - startedNanos) / 1_000_000;
  }

  /// Makes a recovery that is still reading end with a [CancellationException]. Any thread may.
  public void cancel() {
    cancelled = true;
  }

  public void restart(long bytes) {
    startedNanos = System.nanoTime();
    reportedNanos = startedNanos;
    totalBytes = bytes;
    loadedBytes = 0;
  }

  public void advanceTo(long bytes) {
    if (cancelled) {
      throw new CancellationException();
    }
    loadedBytes = bytes;
    if (System.nanoTime() - reportedNanos >= REPORT_NANOS) {
      reportedNanos = System.nanoTime();
      LOG.log(INFO, "Loading: " + (int) percent() + "% of " + (totalBytes >> 20) + " MB");
    }
  }
}
