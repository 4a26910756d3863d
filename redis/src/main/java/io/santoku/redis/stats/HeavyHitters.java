package io.santoku.redis.stats;

import java.util.HashMap;
import java.util.Map;

/// Finds the frequent items of a stream in bounded memory, as Misra and Gries do. Thread-safe.
///
/// A new item that finds the table full is dropped, and so is one use of every item in it. So a
/// count is never too high, and is too low by at most the number of such rounds, which is at most
/// `uses / (capacity + 1)`. The uses that a round drops pay for its time.
final class HeavyHitters<T> {
  /// No item was used more than `maxMissed` times beyond its count, which is zero if it has none.
  record Summary<T>(Map<T, Long> counts, long uses, long maxMissed) {}

  private static final class Counter {
    long count = 1;
  }

  private final int capacity;
  private final Map<T, Counter> counters = new HashMap<>();
  private long uses;
  private long rounds;

  HeavyHitters(int capacity) {
    this.capacity = capacity;
  }

  synchronized void add(T item) {
    uses++;
    Counter counter = counters.get(item);
    if (counter != null) {
      counter.count++;
    } else if (counters.size() < capacity) {
      counters.put(item, new Counter());
    } else {
      rounds++;
      counters.values().removeIf(each -> --each.count == 0);
    }
  }

  synchronized Summary<T> summary() {
    var counts = new HashMap<T, Long>();
    counters.forEach((item, counter) -> counts.put(item, counter.count));
    return new Summary<>(counts, uses, rounds);
  }
}
