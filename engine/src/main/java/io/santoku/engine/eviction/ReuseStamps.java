package io.santoku.engine.eviction;

import java.util.concurrent.ThreadLocalRandom;

/// When a key was last used, and how often it has been come back to, which buys it a longer stay.
///
///     | tick: u12 | reuses: u3 |
///
/// As under S3-FIFO (Yang et al., SOSP 2023), a key that nobody reads again goes quickly, so a scan
/// does not flush the cache. One that comes back soon after its eviction stays long, so a new
/// working set soon replaces the old. But there are no queues: nothing more to store or to lock, and
/// fewer misses in `bench/hit-ratio`. A stay is long but never endless, so
/// yesterday's favourites give way even to data that is only written.
///
/// Time is counted in new data, not seconds, and so suits a cache of any size and pace. It spans 32
/// turnovers, which is more than the longest stay.
record ReuseStamps(long ticks) implements AccessStamps {
  private static final int REUSE_BITS = 3;
  private static final int MAX_REUSES = (1 << REUSE_BITS) - 1;
  private static final int TICK_MASK = (1 << 12) - 1;

  /// By reuses: how many times as long as a new key it may lie idle.
  private static final int[] STAYS = {1, 2, 6, 10, 15, 20, 25, 30};

  /// Uses closer together than this are one burst, which says little about the next.
  private static final int BURST_TICKS = 4;

  private static final int REUSES_ON_RETURN = 5;
  private static final int BURST_ODDS = 8;
  private static final int REUSES_ALWAYS_COUNTED = 2;

  @Override
  public int fresh() {
    return withFrequency(0);
  }

  @Override
  public boolean remembersEvictions() {
    return true;
  }

  @Override
  public int returning() {
    return withFrequency(REUSES_ON_RETURN);
  }

  @Override
  public int used(int stamp) {
    int reuses = frequency(stamp);
    boolean counts =
        reuses < MAX_REUSES
            && (!isInBurst(stamp) || ThreadLocalRandom.current().nextInt(BURST_ODDS * reuses) == 0);
    return withFrequency(counts ? reuses + 1 : reuses);
  }

  @Override
  public long coldness(int stamp) {
    return ((idleTicks(stamp) + 1L) << Short.SIZE) / STAYS[frequency(stamp)];
  }

  @Override
  public int frequency(int stamp) {
    return stamp & MAX_REUSES;
  }

  @Override
  public int withFrequency(int count) {
    return ((int) ticks & TICK_MASK) << REUSE_BITS | Math.min(count, MAX_REUSES);
  }

  /// Until the cache has first filled, the clock may stand still for long, and cannot tell.
  private boolean isInBurst(int stamp) {
    return idleTicks(stamp) < BURST_TICKS
        && frequency(stamp) >= REUSES_ALWAYS_COUNTED
        && ticks >= TICKS_PER_TURNOVER;
  }

  private int idleTicks(int stamp) {
    return ((int) ticks - (stamp >>> REUSE_BITS)) & TICK_MASK;
  }
}
