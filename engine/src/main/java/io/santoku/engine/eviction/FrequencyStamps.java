package io.santoku.engine.eviction;

import java.util.concurrent.ThreadLocalRandom;

/// How often a key is used, as Redis's LFU counts it.
///
///     | decayPeriod: u7 | logarithmicCount: u8 |
record FrequencyStamps(int decayPeriod, int logFactor) implements AccessStamps {
  private static final int PERIOD_MASK = 127;
  private static final int MAX_COUNT = 255;

  /// Lets a new key outlive those that have gone cold.
  private static final int NEW_KEY_COUNT = 5;

  static FrequencyStamps at(long seconds, MemoryPolicy policy) {
    int decayMinutes = policy.frequencyDecayMinutes();
    int period = decayMinutes == 0 ? 0 : (int) (seconds / 60 / decayMinutes) & PERIOD_MASK;
    return new FrequencyStamps(period, policy.frequencyLogFactor());
  }

  @Override
  public int fresh() {
    return withFrequency(NEW_KEY_COUNT);
  }

  @Override
  public int used(int stamp) {
    int count = frequency(stamp);
    long odds = (long) Math.max(count - NEW_KEY_COUNT, 0) * logFactor + 1;
    boolean rises = count < MAX_COUNT && ThreadLocalRandom.current().nextLong(odds) == 0;
    return withFrequency(rises ? count + 1 : count);
  }

  @Override
  public long coldness(int stamp) {
    return -frequency(stamp);
  }

  @Override
  public int aged(int stamp) {
    return withFrequency(frequency(stamp));
  }

  @Override
  public int frequency(int stamp) {
    int unusedPeriods = (decayPeriod - (stamp >>> 8)) & PERIOD_MASK;
    return Math.max((stamp & MAX_COUNT) - unusedPeriods, 0);
  }

  @Override
  public int withFrequency(int count) {
    return decayPeriod << 8 | count;
  }
}
