package io.santoku.engine;

import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import org.jspecify.annotations.Nullable;

/// One thread's changes to the memory counts, reported in lumps so that writers share no counter.
final class MemoryMeter {
  /// How far behind each thread lets the counts fall.
  private static final long MAX_UNREPORTED_BYTES = 8 << 10;

  /// An empty store or database counts as this, so a limit with no room for a first key admits
  /// none.
  private static final long LEAST_BYTES = 64;

  final Footprint footprint;

  private final Store store;
  private @Nullable Database database;
  private long unreportedBytes;
  private int grownDatabase;
  private long unreportedNewBytes;

  MemoryMeter(Store store) {
    this.store = store;
    this.footprint = new Footprint(store);
  }

  void add(Database changed, long bytes) {
    if (bytes == 0) {
      return;
    }
    if (changed != database) {
      report();
      database = changed;
    }
    unreportedBytes += bytes;
    footprint.addedBytes += bytes;
    if (Math.abs(unreportedBytes) > MAX_UNREPORTED_BYTES) {
      report();
    }
  }

  /// Eviction has a clock that runs on what is added, whatever is removed meanwhile.
  void countNewData(int databaseNumber, long growth) {
    if (growth <= 0) {
      return;
    }
    if (databaseNumber != grownDatabase || unreportedNewBytes > MAX_UNREPORTED_BYTES) {
      reportNewData();
      grownDatabase = databaseNumber;
    }
    unreportedNewBytes += growth;
  }

  boolean isOverOwnLimit(int databaseNumber) {
    long limit = store.groups().of(databaseNumber).maxBytes;
    if (limit == 0) {
      return false;
    }
    Database asked = store.database(databaseNumber);
    return Math.max(asked.usedBytes.get() + (asked == database ? unreportedBytes : 0), LEAST_BYTES)
        > limit;
  }

  boolean hasOutgrownLimit(int databaseNumber) {
    MemoryPolicy policy = store.memoryPolicy();
    EvictionGroup group = store.groups().of(databaseNumber);
    return outgrows(store.usedBytes.get() + unreportedBytes, policy.maxBytes(), policy.eviction())
        || outgrows(store.database(databaseNumber).usedBytes.get(), group.maxBytes, group.eviction)
        || footprint.isExcessive(databaseNumber, 0);
  }

  boolean isStoreOverLimit() {
    long limit = store.memoryPolicy().maxBytes();
    return limit != 0 && Math.max(store.usedBytes.get() + unreportedBytes, LEAST_BYTES) > limit;
  }

  void report() {
    if (unreportedBytes != 0 && database != null) {
      database.usedBytes.addAndGet(unreportedBytes);
      store.usedBytes.addAndGet(unreportedBytes);
      unreportedBytes = 0;
    }
    reportNewData();
  }

  /// What evicts is always about full, so it is let go a little further.
  private static boolean outgrows(long usedBytes, long limit, EvictionPolicy eviction) {
    return limit != 0
        && usedBytes - (eviction == EvictionPolicy.NOEVICTION ? 0 : limit / 16) > limit;
  }

  private void reportNewData() {
    if (unreportedNewBytes != 0) {
      store.groups().of(grownDatabase).countNewData(unreportedNewBytes);
      unreportedNewBytes = 0;
    }
  }
}
