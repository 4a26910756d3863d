package io.santoku.redis.stats;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/// What is recorded about commands.
///
/// @param slowMicros from which a command goes into the slow log; negative for never
/// @param slowLogArguments how many arguments an entry keeps
/// @param slowLogArgumentBytes how much of each
/// @param spikeMillis from which a delay is a latency event; zero for never
/// @param keepsHistograms whether each command's times are kept, to give `percentiles` of them
public record StatisticsPolicy(
    long slowMicros,
    long slowLogLength,
    int slowLogArguments,
    long slowLogArgumentBytes,
    long spikeMillis,
    boolean keepsHistograms,
    List<Double> percentiles) {

  static final StatisticsPolicy OFF = new StatisticsPolicy(-1, 0, 0, 0, 0, false, List.of());

  /// A percentile as `CONFIG` and `INFO` show it.
  public static String label(double percentile) {
    return BigDecimal.valueOf(percentile)
        .setScale(6, RoundingMode.HALF_EVEN)
        .stripTrailingZeros()
        .toPlainString();
  }

  public boolean isSlow(long nanos) {
    return slowMicros >= 0 && nanos / 1000 >= slowMicros;
  }

  public boolean isSpike(long nanos) {
    return spikeMillis > 0 && nanos / 1_000_000 >= spikeMillis;
  }
}
