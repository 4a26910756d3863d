package io.santoku.console.host;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/// How many commands took how long, in buckets that are the same on every server. Two readings
/// differ, bucket by bucket, by the commands that ran between them.
public final class Latencies {
  /// Ten steps to each power of ten, from 100 ns to 800 ms. Commands are timed up to a second.
  public static final List<Long> BOUNDS_NANOS =
      LongStream.iterate(1, scale -> scale <= 1_000_000, scale -> scale * 10)
          .flatMap(scale ->
              LongStream.of(100, 125, 160, 200, 250, 320, 400, 500, 630, 800)
                  .map(step -> step * scale))
          .boxed()
          .toList();

  private final long[] counts = new long[BOUNDS_NANOS.size() + 1];
  private double totalNanos;

  public void add(long nanosEach, long count) {
    int found = Collections.binarySearch(BOUNDS_NANOS, nanosEach);
    counts[found < 0 ? -found - 1 : found] += count;
    totalNanos += (double) nanosEach * count;
  }

  /// For each bound, the commands within it but not the one before; and last, all that were slower.
  public List<Long> counts() {
    return Arrays.stream(counts).boxed().toList();
  }

  public double totalNanos() {
    return totalNanos;
  }
}
