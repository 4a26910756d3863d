package io.santoku.engine;

import org.jspecify.annotations.Nullable;

/// One thread's changes to the memory counts, reported in lumps so that writers share no counter.
final class MemoryMeter {
  /// How far behind each thread lets the counts fall.
  private static final long MAX_UNREPORTED_BYTES = 8 << 10;

  /// An empty store counts as this, so a limit with no room for a first key admits none.
  private static final long LEAST_STORE_BYTES = 64;

  private final Store store;
  private @Nullable Database database;
  private long unreportedBytes;

  MemoryMeter(Store store) {
    this.store = store;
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
    if (Math.abs(unreportedBytes) > MAX_UNREPORTED_BYTES) {
      report();
    }
  }

  long storeBytes() {
    return Math.max(store.usedBytes.get() + unreportedBytes, LEAST_STORE_BYTES);
  }

  void report() {
    if (unreportedBytes != 0 && database != null) {
      database.usedBytes.addAndGet(unreportedBytes);
      store.usedBytes.addAndGet(unreportedBytes);
      unreportedBytes = 0;
    }
  }
}
