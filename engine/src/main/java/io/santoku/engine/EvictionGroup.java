package io.santoku.engine;

import io.santoku.engine.eviction.AccessStamps;
import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import java.util.concurrent.atomic.AtomicLong;

/// Databases whose keys compete for memory under one policy: either a single one that has a limit
/// or policy of its own, or all the rest. Thread-safe.
final class EvictionGroup {
  private static final long MIN_TICK_BYTES = 256;

  final int[] databases;
  final EvictionPolicy eviction;

  /// Beside the store's limit. Zero for none.
  final long maxBytes;

  private final Store store;
  private final MemoryPolicy policy;
  private final AtomicLong bytesSinceTick = new AtomicLong();
  private volatile long tickBytes;
  private volatile AccessStamps stamps;

  // Guarded by this.
  private long seconds;
  private long ticks;

  /// Its clocks go on from those of the group that its first database was in.
  EvictionGroup(Store store, MemoryPolicy policy, int[] databases, long seconds, long ticks) {
    this.store = store;
    this.policy = policy;
    this.databases = databases;
    this.eviction = policy.evictionOf(databases[0]);
    this.maxBytes = policy.ownMaxBytesOf(databases[0]);
    this.seconds = seconds;
    this.ticks = ticks;
    this.stamps = AccessStamps.at(seconds, ticks, eviction, policy);
  }

  AccessStamps stamps() {
    return stamps;
  }

  synchronized long ticks() {
    return ticks;
  }

  long usedBytes() {
    long bytes = 0;
    for (int number : databases) {
      bytes += store.database(number).usedBytes.get();
    }
    return bytes;
  }

  synchronized void setSeconds(long seconds) {
    this.seconds = seconds;
    stamps = AccessStamps.at(seconds, ticks, eviction, policy);
  }

  void countNewData(long bytes) {
    if (eviction == EvictionPolicy.ALLKEYS_S3FIFO && bytesSinceTick.addAndGet(bytes) >= tickBytes) {
      tick();
    }
  }

  private synchronized void tick() {
    long room =
        maxBytes != 0 ? maxBytes : usedBytes() + Math.max(policy.maxBytes() - store.usedBytes(), 0);
    long step = Math.max(room / AccessStamps.TICKS_PER_TURNOVER, MIN_TICK_BYTES);
    long passed = bytesSinceTick.get() / step;
    bytesSinceTick.addAndGet(-passed * step);
    tickBytes = step;
    ticks += Math.min(passed, AccessStamps.TICKS_PER_TURNOVER);
    stamps = AccessStamps.at(seconds, ticks, eviction, policy);
  }
}
