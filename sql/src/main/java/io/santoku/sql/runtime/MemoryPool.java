package io.santoku.sql.runtime;

import java.util.concurrent.atomic.AtomicLong;

/// The heap that running statements hold for sorting, grouping, joining and their results.
/// Thread-safe.
public final class MemoryPool {
  private final AtomicLong usedBytes = new AtomicLong();

  boolean tryTake(long bytes, long limitBytes) {
    if (usedBytes.addAndGet(bytes) <= limitBytes) {
      return true;
    }
    giveBack(bytes);
    return false;
  }

  void giveBack(long bytes) {
    usedBytes.addAndGet(-bytes);
  }
}
