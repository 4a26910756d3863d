package io.santoku.engine;

import java.util.concurrent.ThreadLocalRandom;

/// The meaning, at one moment and under one policy, of the 15 bits in which a record notes its use.
///
///     recency, fine:    | 0 | seconds: u14 |            spans 4.5 hours
///     recency, coarse:  | 1 | seconds / 1024: u14 |     spans 194 days
///     frequency:        | decayPeriod: u7 | logarithmicCount: u8 |
///
/// A use writes a fine stamp. Before its clock can wrap, a pass in the background rewrites every
/// stamp through [#aged], which turns the older ones coarse. Immutable: the store replaces its
/// instance each second, which spares commands from reading the clock.
final class AccessStamps {
  static final long AGEING_INTERVAL_SECONDS = 60 * 60;

  /// An interval more must still be within the fine clock's span.
  private static final long MAX_FINE_SECONDS = 3 * 60 * 60;

  private static final int COARSE = 1 << 14;
  private static final int TIME_MASK = COARSE - 1;
  private static final int COARSE_SHIFT = 10;
  private static final int PERIOD_MASK = 127;
  private static final int MAX_COUNT = 255;

  /// Lets a new key outlive those that have gone cold.
  private static final int NEW_KEY_COUNT = 5;

  private final long seconds;
  private final boolean tracksFrequency;
  private final int logFactor;
  private final int decayPeriod;

  AccessStamps(long seconds, MemoryPolicy policy) {
    int decayMinutes = policy.frequencyDecayMinutes();
    this.seconds = seconds;
    this.tracksFrequency = policy.eviction().tracksFrequency();
    this.logFactor = policy.frequencyLogFactor();
    this.decayPeriod = decayMinutes == 0 ? 0 : (int) (seconds / 60 / decayMinutes) & PERIOD_MASK;
  }

  long seconds() {
    return seconds;
  }

  int fresh() {
    return tracksFrequency ? withCount(NEW_KEY_COUNT) : (int) seconds & TIME_MASK;
  }

  int idleFor(long idleSeconds) {
    if (tracksFrequency) {
      return fresh();
    }
    return lastUsed(Math.min(idleSeconds, (TIME_MASK / 2L) << COARSE_SHIFT));
  }

  int withFrequency(int count) {
    return tracksFrequency ? withCount(count) : fresh();
  }

  int used(int stamp) {
    if (!tracksFrequency) {
      return (int) seconds & TIME_MASK;
    }
    int count = frequency(stamp);
    long odds = (long) Math.max(count - NEW_KEY_COUNT, 0) * logFactor + 1;
    boolean rises = count < MAX_COUNT && ThreadLocalRandom.current().nextLong(odds) == 0;
    return withCount(rises ? count + 1 : count);
  }

  int aged(int stamp) {
    if (tracksFrequency) {
      return withCount(frequency(stamp));
    }
    return (stamp & COARSE) != 0 ? stamp : lastUsed(idleSeconds(stamp));
  }

  long idleSeconds(int stamp) {
    if ((stamp & COARSE) == 0) {
      return (seconds - stamp) & TIME_MASK;
    }
    return (((seconds >> COARSE_SHIFT) - stamp) & TIME_MASK) << COARSE_SHIFT;
  }

  int frequency(int stamp) {
    int unusedPeriods = (decayPeriod - (stamp >>> 8)) & PERIOD_MASK;
    return Math.max((stamp & MAX_COUNT) - unusedPeriods, 0);
  }

  private int lastUsed(long idleSeconds) {
    long usedAt = seconds - idleSeconds;
    return idleSeconds < MAX_FINE_SECONDS
        ? (int) usedAt & TIME_MASK
        : COARSE | ((int) (usedAt >> COARSE_SHIFT) & TIME_MASK);
  }

  private int withCount(int count) {
    return decayPeriod << 8 | count;
  }
}
