package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.yesOrNo;
import static java.util.stream.Collectors.joining;

import io.santoku.redis.stats.StatisticsPolicy;
import java.util.ArrayList;
import java.util.List;

/// The settings that say what is recorded about commands.
public final class StatisticsSettings {
  private static final long MAX_LONG = Long.MAX_VALUE;

  private static final Setting<Long> SLOWLOG_LOG_SLOWER_THAN =
      declare("slowlog-log-slower-than", longInteger(-1, MAX_LONG), "10000")
          .alias("commandlog-execution-slower-than")
          .applied(
              "Microseconds from which a command goes into the slow log; 0 logs all, and -1 none");

  private static final Setting<Long> SLOWLOG_MAX_LEN =
      declare("slowlog-max-len", longInteger(0, MAX_LONG), "128")
          .alias("commandlog-slow-execution-max-len")
          .applied("Entries that the slow log keeps");

  private static final Setting<Integer> SLOWLOG_ENTRY_MAX_ARGC =
      declare("slowlog-entry-max-argc", integer(2, Integer.MAX_VALUE), "32")
          .applied("Arguments that an entry of the slow log keeps");

  private static final Setting<Long> SLOWLOG_ENTRY_MAX_STRING_LEN =
      declare("slowlog-entry-max-string-len", longInteger(1, MAX_LONG), "128")
          .applied("Bytes that the slow log keeps of an argument");

  private static final Setting<Long> LATENCY_MONITOR_THRESHOLD =
      declare("latency-monitor-threshold", longInteger(0, MAX_LONG), "0")
          .applied("Milliseconds from which LATENCY records a delay; 0 records none");

  private static final Setting<Boolean> LATENCY_TRACKING =
      declare("latency-tracking", yesOrNo(), "yes")
          .applied(
              "Keep a histogram of each command's times: 24 KB for each command that an"
                  + " event loop has run");

  private static final Setting<List<Double>> LATENCY_TRACKING_INFO_PERCENTILES =
      declare("latency-tracking-info-percentiles", new PercentilesType(), "50 99 99.9")
          .applied("Percentiles that INFO latencystats shows");

  public static final List<Setting<?>> ALL =
      List.of(
          SLOWLOG_LOG_SLOWER_THAN,
          SLOWLOG_MAX_LEN,
          SLOWLOG_ENTRY_MAX_ARGC,
          SLOWLOG_ENTRY_MAX_STRING_LEN,
          LATENCY_MONITOR_THRESHOLD,
          LATENCY_TRACKING,
          LATENCY_TRACKING_INFO_PERCENTILES);

  private StatisticsSettings() {}

  public static StatisticsPolicy read(Settings settings) {
    return new StatisticsPolicy(
        settings.get(SLOWLOG_LOG_SLOWER_THAN),
        settings.get(SLOWLOG_MAX_LEN),
        settings.get(SLOWLOG_ENTRY_MAX_ARGC),
        settings.get(SLOWLOG_ENTRY_MAX_STRING_LEN),
        settings.get(LATENCY_MONITOR_THRESHOLD),
        settings.get(LATENCY_TRACKING),
        settings.get(LATENCY_TRACKING_INFO_PERCENTILES));
  }

  private record PercentilesType() implements ValueType<List<Double>> {
    @Override
    public String describe() {
      return "numbers from 0 to 100";
    }

    @Override
    public List<Double> parse(String text) throws BadValueException {
      var percentiles = new ArrayList<Double>();
      for (String word : WordTypes.split(text)) {
        double percentile;
        try {
          percentile = Double.parseDouble(word);
        } catch (NumberFormatException _) {
          throw new BadValueException("Invalid latency-tracking-info-percentiles parameters");
        }
        if (!(percentile >= 0 && percentile <= 100)) {
          throw new BadValueException(
              "latency-tracking-info-percentiles parameters should sit between [0.0,100.0]");
        }
        percentiles.add(percentile);
      }
      return List.copyOf(percentiles);
    }

    @Override
    public String print(List<Double> percentiles) {
      return percentiles.stream().map(StatisticsPolicy::label).collect(joining(" "));
    }

    @Override
    public boolean takesSeveralWords() {
      return true;
    }
  }
}
