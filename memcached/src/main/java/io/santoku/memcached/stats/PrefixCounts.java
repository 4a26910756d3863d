package io.santoku.memcached.stats;

import io.santoku.engine.memory.Slice;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;

/// `stats detail`: while it is on, requests are counted by what their key has before its first
/// colon. Thread-safe.
final class PrefixCounts {
  enum Event {
    HIT,
    MISS,
    SET,
    DELETE
  }

  static final char DELIMITER = ':';

  /// Further prefixes are not counted.
  private static final int MAX_PREFIXES = 10_000;

  private static final int EVENTS = Event.values().length;

  private final Map<String, AtomicLongArray> byPrefix = new ConcurrentHashMap<>();
  private volatile boolean isOn;

  boolean isOn() {
    return isOn;
  }

  void setOn(boolean on) {
    isOn = on;
  }

  void count(Slice key, Event event) {
    if (isOn) {
      add(key.toString(), event);
    }
  }

  void clear() {
    byPrefix.clear();
  }

  String dump() {
    var lines = new StringBuilder();
    new TreeMap<>(byPrefix)
        .forEach((prefix, counts) -> {
          long hits = counts.get(Event.HIT.ordinal());
          // A key of the binary protocol may hold anything.
          lines.append("PREFIX ").append(prefix.replaceAll("[\\x00-\\x20]", "?"));
          lines.append(" get ").append(hits + counts.get(Event.MISS.ordinal()));
          lines.append(" hit ").append(hits);
          lines.append(" set ").append(counts.get(Event.SET.ordinal()));
          lines.append(" del ").append(counts.get(Event.DELETE.ordinal())).append("\r\n");
        });
    return lines.toString();
  }

  private void add(String key, Event event) {
    int length = key.indexOf(DELIMITER);
    if (length < 0) {
      return;
    }
    String prefix = key.substring(0, length);
    AtomicLongArray counts =
        byPrefix.size() < MAX_PREFIXES
            ? byPrefix.computeIfAbsent(prefix, _ -> new AtomicLongArray(EVENTS))
            : byPrefix.get(prefix);
    if (counts != null) {
      counts.incrementAndGet(event.ordinal());
    }
  }
}
