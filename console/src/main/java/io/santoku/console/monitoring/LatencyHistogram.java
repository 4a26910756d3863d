package io.santoku.console.monitoring;

import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.santoku.console.host.Latencies;
import java.util.List;
import java.util.regex.Pattern;

/// Hands Prometheus buckets that are filled already, which Micrometer's timers cannot take.
record LatencyHistogram(Latencies latencies) implements Collector {
  /// Each bucket is a series to store, so only three of every ten bounds are kept.
  private static final Pattern KEPT_BOUND = Pattern.compile("(1|25|5)0+");

  @Override
  public HistogramSnapshot collect() {
    var buckets = ClassicHistogramBuckets.builder();
    List<Long> counts = latencies.counts();
    long inBucket = 0;
    for (int i = 0; i < Latencies.BOUNDS_NANOS.size(); i++) {
      long boundNanos = Latencies.BOUNDS_NANOS.get(i);
      inBucket += counts.get(i);
      if (KEPT_BOUND.matcher(Long.toString(boundNanos)).matches()) {
        buckets.bucket(boundNanos / 1e9, inBucket);
        inBucket = 0;
      }
    }
    buckets.bucket(Double.POSITIVE_INFINITY, inBucket + counts.getLast());
    return HistogramSnapshot.builder()
        .name("santoku_command_duration_seconds")
        .help("How long Redis commands took to run")
        .dataPoint(
            HistogramDataPointSnapshot.builder()
                .classicHistogramBuckets(buckets.build())
                .sum(latencies.totalNanos() / 1e9)
                .build())
        .build();
  }
}
