package io.santoku.redis.admin;

import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.stats.CommandTally;
import io.santoku.redis.stats.Statistics;
import io.santoku.redis.stats.StatisticsPolicy;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/// The sections of `INFO` that have a line for each command or error code.
final class CommandStatistics {
  private final ServerState server;
  private final Statistics statistics;
  private final BiConsumer<String, Object> field;

  CommandStatistics(ServerState server, BiConsumer<String, Object> field) {
    this.server = server;
    this.statistics = server.statistics();
    this.field = field;
  }

  void calls() {
    for (KnownCommand known : server.commands().byId()) {
      CommandTally tally = statistics.total(known.id(), false);
      if (tally.calls() + tally.rejected() + tally.failed() > 0) {
        field.accept(
            "cmdstat_" + known.command().name(),
            String.format(
                Locale.ROOT,
                "calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
                tally.calls(),
                tally.nanos() / 1000,
                tally.nanos() / 1000.0 / Math.max(tally.calls(), 1),
                tally.rejected(),
                tally.failed()));
      }
    }
  }

  void errors() {
    statistics
        .errorsByCode()
        .forEach((code, count) -> field.accept("errorstat_" + asName(code), "count=" + count));
  }

  void latencies() {
    StatisticsPolicy policy = statistics.policy();
    if (!policy.keepsHistograms()) {
      return;
    }
    for (KnownCommand known : server.commands().byId()) {
      Histogram histogram = statistics.total(known.id(), true).histogram();
      if (histogram != null) {
        field.accept(
            "latency_percentiles_usec_" + known.command().name(),
            policy.percentiles().stream()
                .map(percentile -> describe(histogram, percentile))
                .collect(Collectors.joining(",")));
      }
    }
  }

  private static String describe(Histogram histogram, double percentile) {
    return String.format(
        Locale.ROOT,
        "p%s=%.3f",
        StatisticsPolicy.label(percentile),
        histogram.getValueAtPercentile(percentile) / 1000.0);
  }

  private static String asName(String code) {
    return code.replaceAll("[#:\r\n]", "_");
  }
}
