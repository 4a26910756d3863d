package io.santoku.engine;

import io.santoku.engine.eviction.MemoryPolicy;

/// The memory that the running transaction has taken. A limit on memory is checked only when a
/// transaction is admitted, so without this a short one could take any amount.
final class Footprint {
  /// However low the limit, one transaction may take this much.
  private static final long FREE_BYTES = 64 << 20;

  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  private final Store store;

  /// By how much it has made the data grow.
  long addedBytes;

  /// What it has written that is kept until the commit, for the log or for undoing, even if it is
  /// overwritten meanwhile.
  long writtenBytes;

  Footprint(Store store) {
    this.store = store;
  }

  void clear() {
    addedBytes = 0;
    writtenBytes = 0;
  }

  /// Whether, with so many more bytes, it is too large even for an empty database. It has room to
  /// rewrite all the data of a full one.
  boolean isExcessive(int database, long moreBytes) {
    long added = addedBytes + moreBytes;
    if (Math.max(added, writtenBytes) <= FREE_BYTES) {
      return false;
    }
    MemoryPolicy policy = store.memoryPolicy();
    // What a database does not hold has been added to others.
    long addedThere = Math.min(added, store.database(database).usedBytes.get() + moreBytes);
    long limit = policy.maxBytesOf(database);
    return exceeds(added, policy.maxBytes())
        || exceeds(addedThere, policy.ownMaxBytesOf(database))
        || (limit != 0 && writtenBytes / 2 > limit && writtenBytes > HEAP_BYTES);
  }

  private static boolean exceeds(long bytes, long limit) {
    return limit != 0 && bytes > Math.max(limit, FREE_BYTES);
  }
}
