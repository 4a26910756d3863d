package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.effect.Journal;

/// Where in the journal each partition of each database was last written.
///
/// A read depends on that position alone, so it is not held up by writes elsewhere. A *place* is a
/// database and a partition in one `int`; it is guarded by the partition's lock.
final class Positions {
  final Journal journal;
  private final long[] lastWrite;

  Positions(Journal journal, int databaseCount) {
    this.journal = journal;
    this.lastWrite = new long[Store.indexOf(databaseCount) * PARTITIONS];
  }

  static int place(int database, int partition) {
    return Store.indexOf(database) * PARTITIONS + partition;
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
