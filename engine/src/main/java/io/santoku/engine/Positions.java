package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.effect.Journal;

/// Where in the journal each partition of each database was last written.
///
/// A read depends on that position alone, so it is not held up by writes elsewhere. A *place* is a
/// database and a partition in one `int`; it is guarded by the partition's lock.
final class Positions {
  private static final int PLACES_PER_CACHE_LINE = 8;

  final Journal journal;

  /// Each partition's places are a cache line away from the next one's, which another core may
  /// hold.
  private final int stride;

  private final long[] lastWrite;

  Positions(Journal journal, int databaseCount) {
    this.journal = journal;
    this.stride = Math.max(Store.indexOf(databaseCount), Store.indexOf(0) + PLACES_PER_CACHE_LINE);
    this.lastWrite = new long[stride * PARTITIONS];
  }

  int place(int database, int partition) {
    return partition * stride + Store.indexOf(database);
  }

  long lastWrite(int place) {
    return lastWrite[place];
  }

  /// Marks a place as written by the running transaction. False if it was marked already.
  boolean markPending(int place) {
    boolean first = lastWrite[place] >= 0;
    if (first) {
      lastWrite[place] = ~lastWrite[place];
    }
    return first;
  }

  /// Settles a marked place at `position`, or where it was before if that is later.
  void settle(int place, long position) {
    lastWrite[place] = Math.max(~lastWrite[place], position);
  }
}
