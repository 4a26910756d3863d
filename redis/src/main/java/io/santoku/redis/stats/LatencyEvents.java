package io.santoku.redis.stats;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Recent delays that passed `latency-monitor-threshold`, by their cause. Thread-safe.
public final class LatencyEvents {
  public static final String COMMAND = "command";
  public static final String FAST_COMMAND = "fast-command";

  private static final int MAX_SAMPLES = 160;

  /// The worst delay of one second.
  public record Sample(long timeSeconds, long millis) {}

  /// The delays of one event.
  ///
  /// @param samples oldest first, and never empty
  /// @param worstMillis since the last reset, even if that sample is gone
  public record History(List<Sample> samples, long worstMillis) {}

  private static final class Series {
    final Deque<Sample> samples = new ArrayDeque<>();
    long worstMillis;
  }

  private final Map<String, Series> byEvent = new TreeMap<>();

  public synchronized void add(String event, long timeSeconds, long millis) {
    Series series = byEvent.computeIfAbsent(event, _ -> new Series());
    series.worstMillis = Math.max(series.worstMillis, millis);
    long worstOfSecond = millis;
    Sample latest = series.samples.peekLast();
    if (latest != null && latest.timeSeconds() == timeSeconds) {
      worstOfSecond = Math.max(millis, series.samples.removeLast().millis());
    } else if (series.samples.size() == MAX_SAMPLES) {
      series.samples.removeFirst();
    }
    series.samples.addLast(new Sample(timeSeconds, worstOfSecond));
  }

  /// A copy, by event.
  public synchronized Map<String, History> histories() {
    var copy = new TreeMap<String, History>();
    byEvent.forEach((event, series) ->
        copy.put(event, new History(List.copyOf(series.samples), series.worstMillis)));
    return copy;
  }

  /// Returns whether there was such an event.
  public synchronized boolean forget(String event) {
    return byEvent.remove(event) != null;
  }
}
