package io.santoku.engine;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/// A clock that moves only when told to.
public final class ManualClock implements InstantSource {
  private final AtomicLong millis = new AtomicLong(1_800_000_000_000L);

  public void advance(Duration step) {
    millis.addAndGet(step.toMillis());
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis.get());
  }
}
