package io.santoku.network;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/// When things last happened on a connection, in real time and to the nearest tick of its loop.
public final class ClientTimers {
  private final long openedNanos;
  private long activeNanos;
  private boolean overLimit;
  private long overLimitSinceNanos;

  ClientTimers(long nowNanos) {
    this.openedNanos = nowNanos;
    this.activeNanos = nowNanos;
  }

  public long ageSeconds() {
    return NANOSECONDS.toSeconds(System.nanoTime() - openedNanos);
  }

  public long idleSeconds() {
    return NANOSECONDS.toSeconds(System.nanoTime() - activeNanos);
  }

  void active(long nowNanos) {
    activeNanos = nowNanos;
  }

  /// Never, for a timeout of zero.
  boolean hasBeenIdleFor(Duration timeout, long nowNanos) {
    // The activity may have come at the end of the tick that it is stamped with.
    return !timeout.isZero()
        && nowNanos - activeNanos - Worker.TICK_NANOS > NANOSECONDS.convert(timeout);
  }

  /// Notes whether a limit is exceeded now, and returns whether it has been for all of `time`.
  boolean hasLasted(boolean exceeded, long nowNanos, Duration time) {
    if (exceeded && !overLimit) {
      overLimitSinceNanos = nowNanos;
    }
    overLimit = exceeded;
    return exceeded && nowNanos - overLimitSinceNanos > NANOSECONDS.convert(time);
  }
}
