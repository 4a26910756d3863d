package io.santoku.redis.stats;

import static java.util.Comparator.comparingLong;

import io.santoku.engine.memory.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// How often each key was named during one stretch of time. Thread-safe.
///
/// The keys are divided among several tables by their hashes, so that event loops seldom meet.
public final class KeyHeat {
  /// Each char of the name stands for a byte.
  public record Key(int database, String name) {}

  public record Count(Key key, long uses) {}

  /// What has been counted so far.
  ///
  /// @param uses of all keys
  /// @param maxMissed the most by which any count may be too low
  public record Report(List<Count> hottest, long uses, long maxMissed) {}

  /// Longer keys are not counted, so that the names take at most 8 MB.
  private static final int MAX_KEY_BYTES = 1024;

  private static final int TABLES = 61;
  private static final int KEYS_PER_TABLE = 128;

  private final List<HeavyHitters<Key>> tables =
      Stream.generate(() -> new HeavyHitters<Key>(KEYS_PER_TABLE)).limit(TABLES).toList();
  private final long startMillis;
  private volatile long endMillis;

  public KeyHeat(long startMillis, long endMillis) {
    this.startMillis = startMillis;
    this.endMillis = endMillis;
  }

  public long startMillis() {
    return startMillis;
  }

  public long endMillis() {
    return endMillis;
  }

  public void count(int database, Slice name) {
    if (name.length() <= MAX_KEY_BYTES) {
      var key = new Key(database, name.toString());
      tables.get(Math.floorMod(key.hashCode(), TABLES)).add(key);
    }
  }

  public Report report(long maxKeys) {
    var counts = new ArrayList<Count>();
    long uses = 0;
    long maxMissed = 0;
    for (HeavyHitters<Key> table : tables) {
      HeavyHitters.Summary<Key> summary = table.summary();
      summary.counts().forEach((key, count) -> counts.add(new Count(key, count)));
      uses += summary.uses();
      maxMissed = Math.max(maxMissed, summary.maxMissed());
    }
    counts.sort(comparingLong(Count::uses).reversed());
    return new Report(counts.stream().limit(maxKeys).toList(), uses, maxMissed);
  }

  void endBy(long millis) {
    endMillis = Math.min(endMillis, millis);
  }
}
