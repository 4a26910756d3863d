package io.santoku.network;

import io.santoku.engine.stats.Counters;

/// How busy one event loop has been. Other threads may read and reset its peaks.
public final class LoopLoad {
  private final Counters<NetworkCounter>.Local counters;
  private long roundStartNanos;
  private long roundRequests;
  private volatile long longestRoundNanos;
  private volatile long mostRequestsInARound;

  LoopLoad(Counters<NetworkCounter>.Local counters) {
    this.counters = counters;
  }

  /// Counts requests that have run.
  public void ran(int requests, long nanos) {
    counters.add(NetworkCounter.REQUESTS, requests);
    counters.add(NetworkCounter.REQUEST_NANOS, nanos);
    roundRequests += requests;
  }

  public long longestRoundNanos() {
    return longestRoundNanos;
  }

  public long mostRequestsInARound() {
    return mostRequestsInARound;
  }

  public void resetPeaks() {
    longestRoundNanos = 0;
    mostRequestsInARound = 0;
  }

  void roundBegan() {
    roundStartNanos = System.nanoTime();
    roundRequests = 0;
  }

  void roundEnded() {
    long nanos = System.nanoTime() - roundStartNanos;
    counters.increment(NetworkCounter.ROUNDS);
    counters.add(NetworkCounter.ROUND_NANOS, nanos);
    if (nanos > longestRoundNanos) {
      longestRoundNanos = nanos;
    }
    if (roundRequests > mostRequestsInARound) {
      mostRequestsInARound = roundRequests;
    }
  }
}
