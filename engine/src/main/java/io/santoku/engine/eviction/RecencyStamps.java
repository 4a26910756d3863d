package io.santoku.engine.eviction;

/// When a key was last used. A use writes a fine stamp, and ageing turns the older ones coarse.
///
///     fine:    | 0 | seconds: u14 |            spans 4.5 hours
///     coarse:  | 1 | seconds / 1024: u14 |     spans 194 days
record RecencyStamps(long seconds) implements AccessStamps {
  /// An ageing interval more must still be within the fine clock's span.
  private static final long MAX_FINE_SECONDS = 3 * 60 * 60;

  private static final int COARSE = 1 << 14;
  private static final int TIME_MASK = COARSE - 1;
  private static final int COARSE_SHIFT = 10;

  @Override
  public int fresh() {
    return (int) seconds & TIME_MASK;
  }

  @Override
  public int used(int stamp) {
    return fresh();
  }

  @Override
  public long coldness(int stamp) {
    return idleSeconds(stamp);
  }

  @Override
  public int aged(int stamp) {
    return (stamp & COARSE) != 0 ? stamp : idleFor(idleSeconds(stamp));
  }

  @Override
  public long idleSeconds(int stamp) {
    if ((stamp & COARSE) == 0) {
      return (seconds - stamp) & TIME_MASK;
    }
    return (((seconds >> COARSE_SHIFT) - stamp) & TIME_MASK) << COARSE_SHIFT;
  }

  @Override
  public int idleFor(long idleSeconds) {
    long usedAt = seconds - Math.min(idleSeconds, (TIME_MASK / 2L) << COARSE_SHIFT);
    return idleSeconds < MAX_FINE_SECONDS
        ? (int) usedAt & TIME_MASK
        : COARSE | ((int) (usedAt >> COARSE_SHIFT) & TIME_MASK);
  }
}
