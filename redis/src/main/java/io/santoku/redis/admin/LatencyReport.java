package io.santoku.redis.admin;

import io.santoku.redis.stats.LatencyEvents;
import io.santoku.redis.stats.LatencyEvents.History;
import io.santoku.redis.stats.LatencyEvents.Sample;
import io.santoku.redis.stats.StatisticsPolicy;
import java.text.MessageFormat;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;

/// Delays, described for people.
final class LatencyReport {
  private static final int BAR_WIDTH = 60;

  private LatencyReport() {}

  /// One bar for each sample, oldest first.
  static String graph(String event, History history, long nowSeconds) {
    LongSummaryStatistics millis = summarize(history);
    var text = new StringBuilder();
    text.append(
        line(
            "{0} - high {1,number,0} ms, low {2,number,0} ms (all time high {3,number,0} ms)",
            event, millis.getMax(), millis.getMin(), history.worstMillis()));
    text.append("-".repeat(80)).append('\n');
    for (Sample sample : history.samples()) {
      String bar = "#".repeat((int) Math.ceilDiv(sample.millis() * BAR_WIDTH, millis.getMax()));
      text.append(
          String.format(
              Locale.ROOT,
              "%6ds ago %5d ms %s\n",
              nowSeconds - sample.timeSeconds(),
              sample.millis(),
              bar));
    }
    return text.toString();
  }

  static String advice(Map<String, History> histories, StatisticsPolicy policy) {
    if (histories.isEmpty()) {
      return policy.spikeMillis() == 0
          ? line(
              "Latency monitoring is disabled. Turn it on with CONFIG SET latency-monitor-threshold <milliseconds>.")
          : line("Nothing has taken {0} ms or longer.", policy.spikeMillis());
    }
    var text = new StringBuilder();
    histories.forEach((event, history) -> {
      LongSummaryStatistics millis = summarize(history);
      text.append(
          line(
              "{0}: {1} latency spikes, of {2,number,0} ms on average. The worst ever took {3} ms.",
              event, millis.getCount(), millis.getAverage(), history.worstMillis()));
    });
    if (histories.containsKey(LatencyEvents.COMMAND)) {
      text.append(
          line(
              "- Some commands were slow. SLOWLOG GET names those that passed slowlog-log-slower-than, which is {0,number,0}.",
              policy.slowMicros()));
    }
    if (histories.containsKey(LatencyEvents.FAST_COMMAND)) {
      text.append(
          line(
              "- Commands that do little work were slow. Unless their values are very large, the server was held up: look for other processes on its cores, for swapping, and for pauses of the JVM."));
    }
    return text.toString();
  }

  private static LongSummaryStatistics summarize(History history) {
    return history.samples().stream().mapToLong(Sample::millis).summaryStatistics();
  }

  private static String line(String pattern, Object... values) {
    return new MessageFormat(pattern, Locale.ROOT).format(values) + "\n";
  }
}
