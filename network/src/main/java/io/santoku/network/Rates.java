package io.santoku.network;

import io.santoku.engine.stats.Counters;

/// How fast each counter has been rising over the last second or two. Thread-safe.
public final class Rates {
  private static final NetworkCounter[] NAMES = NetworkCounter.values();
  private static final int SAMPLES = 16;

  private final Counters<NetworkCounter> counters;
  private final long[][] totals = new long[SAMPLES][NAMES.length];
  private final long[] timesNanos = new long[SAMPLES];
  private long taken;

  Rates(Counters<NetworkCounter> counters) {
    this.counters = counters;
  }

  public synchronized double perSecond(NetworkCounter name) {
    if (taken < 2) {
      return 0;
    }
    int newest = (int) ((taken - 1) % SAMPLES);
    int oldest = taken < SAMPLES ? 0 : (int) (taken % SAMPLES);
    // A reset makes totals fall.
    long rise = Math.max(totals[newest][name.ordinal()] - totals[oldest][name.ordinal()], 0);
    return rise * 1e9 / (timesNanos[newest] - timesNanos[oldest]);
  }

  synchronized void sample(long nowNanos) {
    int slot = (int) (taken++ % SAMPLES);
    timesNanos[slot] = nowNanos;
    for (NetworkCounter name : NAMES) {
      totals[slot][name.ordinal()] = counters.total(name);
    }
  }
}
