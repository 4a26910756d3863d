package io.santoku.junit;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicReference;

/// The clock by which the keys of a [SantokuTest] expire. It shows the real time as each test
/// begins, and then stands still until it is advanced. It is thread-safe, and the code under test
/// may use it too.
///
/// Timeouts, such as that of `BLPOP`, follow real time.
public final class SantokuClock implements InstantSource {
  /// Far from where a sum of milliseconds could overflow.
  private static final Instant LATEST = Instant.parse("9999-12-31T00:00:00Z");

  private final AtomicReference<Instant> now;
  private final Runnable afterAdvance;

  SantokuClock(AtomicReference<Instant> now, Runnable afterAdvance) {
    this.now = now;
    this.afterAdvance = afterAdvance;
  }

  /// Moves the clock forward, and deletes the keys whose deadlines it has passed. As in Redis, a
  /// key still exists in the very millisecond of its deadline.
  ///
  /// @param duration how far to move it
  /// @throws IllegalArgumentException if that is negative, or leads beyond the year 9999
  public void advance(Duration duration) {
    now.updateAndGet(before -> {
      if (duration.isNegative() || duration.compareTo(before.until(LATEST)) > 0) {
        throw new IllegalArgumentException(
            "The clock moves only forward, and up to the year 9999, so not by " + duration);
      }
      return before.plus(duration);
    });
    afterAdvance.run();
  }

  /// Returns the server's time.
  ///
  /// @return the time at which the test began, plus what has been advanced since
  @Override
  public Instant instant() {
    return now.get();
  }

  @Override
  public String toString() {
    return "SantokuClock[" + instant() + "]";
  }
}
