package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.table.KeyTable;

/// A pass over every table of a store, a segment per transaction, for background work. It may miss
/// a record that moves between segments meanwhile, and passes over a table whose lock is held for
/// long.
final class TableWalk {
  interface SegmentAction {
    void apply(KeyTable table, int segment);
  }

  private final Transaction transaction;
  private final SegmentAction action;
  private int database = Store.LOWEST_DATABASE;
  private int partition;
  private int segment;

  TableWalk(Transaction transaction, SegmentAction action) {
    this.transaction = transaction;
    this.action = action;
  }

  boolean isDone() {
    return database == transaction.store().databaseCount();
  }

  int database() {
    return database;
  }

  int partition() {
    return partition;
  }

  /// Returns whether it made progress: not when it is done, or the next partition is busy.
  boolean step() {
    if (isDone()) {
      return false;
    }
    int lock = Partitions.lockOf(database, partition);
    if (transaction.store().locks.isHeldForLong(lock)) {
      goToNextTable();
      return true;
    }
    if (!transaction.tryBeginOn(lock)) {
      return false;
    }
    try {
      KeyTable table = transaction.access(database, partition);
      if (table != null && segment < table.segmentCount()) {
        action.apply(table, segment++);
      } else {
        goToNextTable();
      }
      return true;
    } finally {
      transaction.commit();
    }
  }

  private void goToNextTable() {
    segment = 0;
    partition = (partition + 1) % PARTITIONS;
    database += partition == 0 ? 1 : 0;
  }
}
