package io.santoku.network;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/// When things last happened on a connection, in real time and to the nearest tick of its loop.
public final class ClientTimers {
  private final long openedNanos;
  private long activeNanos;
  private boolean activeSinceTick;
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
    return activeSinceTick ? 0 : NANOSECONDS.toSeconds(System.nanoTime() - activeNanos);
  }

  /// The next tick dates it. The last one may be long past, if a slow request has held up the loop.
  void active() {
    activeSinceTick = true;
  }

  void tick(long nowNanos) {
    if (activeSinceTick) {
      activeNanos = nowNanos;
      activeSinceTick = false;
    }
  }

  /// Never, for a timeout of zero.
  boolean hasBeenIdleFor(Duration timeout, long nowNanos) {
    return !timeout.isZero() && nowNanos - activeNanos > NANOSECONDS.convert(timeout);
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
