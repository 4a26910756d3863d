package io.santoku.redis.stats;

import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/// The figures of one command.
public final class CommandTally {
  /// Redis's range and precision, so that the bounds of the buckets are those that tools expect.
  private static final long MAX_NANOS = 1_000_000_000;

  private static final int SIGNIFICANT_DIGITS = 2;

  long calls;
  long nanos;
  long rejected;
  long failed;

  /// It takes 24 KB, so it is made on first use.
  private @Nullable Histogram histogram;

  public long calls() {
    return calls;
  }

  public long nanos() {
    return nanos;
  }

  /// Times that it was refused before it ran.
  public long rejected() {
    return rejected;
  }

  /// Times that it ran and answered with an error.
  public long failed() {
    return failed;
  }

  /// Of nanoseconds, or null if none were recorded.
  public @Nullable Histogram histogram() {
    return histogram;
  }

  void record(long nanosEach, int count) {
    histogramToFill().recordValueWithCount(Math.clamp(nanosEach, 1, MAX_NANOS), count);
  }

  void add(CommandTally other, boolean withHistogram) {
    calls += other.calls;
    nanos += other.nanos;
    rejected += other.rejected;
    failed += other.failed;
    if (withHistogram && other.histogram != null) {
      histogramToFill().add(other.histogram);
    }
  }

  private Histogram histogramToFill() {
    if (histogram == null) {
      histogram = new Histogram(1, MAX_NANOS, SIGNIFICANT_DIGITS);
    }
    return histogram;
  }
}
