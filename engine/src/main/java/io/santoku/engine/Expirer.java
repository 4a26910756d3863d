package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;

/// Deletes the keys whose deadlines have passed, whether or not anybody reads them.
final class Expirer {
  /// Bounds how long a lock is held.
  private static final int SEGMENTS_PER_VISIT = 2;

  private final Transaction transaction;
  private final Store store;
  private final Entry entry;
  private final RecordList expired = new RecordList();

  Expirer(Transaction transaction) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.entry = new Entry(transaction);
  }

  /// Visits once each table that was due at `nowMillis`. Returns whether any of them has more.
  boolean visitDueTables(long nowMillis) {
    boolean more = false;
    for (int number = 0; number < store.databases.length; number++) {
      Database database = store.databases[number];
      for (int partition = 0; database.hasHadDeadlines && partition < PARTITIONS; partition++) {
        KeyTable glimpsed = database.tables[partition];
        if (glimpsed != null
            && glimpsed.earliestDeadline() < nowMillis
            && transaction.tryBeginOn(partition)) {
          try {
            more |= visit(number, partition, Math.min(nowMillis, transaction.nowMillis()));
          } finally {
            transaction.commit();
          }
        }
      }
    }
    return more;
  }

  private boolean visit(int database, int partition, long nowMillis) {
    KeyTable table = transaction.access(database, partition);
    for (int segments = 0; segments < SEGMENTS_PER_VISIT; segments++) {
      expired.clear();
      if (table == null || !table.collectExpired(nowMillis, expired)) {
        return false;
      }
      if (!deleteExpired(database, table)) {
        return false;
      }
    }
    return true;
  }

  /// Returns false if there was no memory to record a deletion. The rest wait for a later visit.
  private boolean deleteExpired(int database, KeyTable table) {
    int deleted = 0;
    try {
      for (; deleted < expired.size(); deleted++) {
        long record = expired.get(deleted);
        entry.at(database, record, table.hashOf(record)).expire();
      }
      return true;
    } catch (MemoryExhaustedException full) {
      for (int i = deleted; i < expired.size(); i++) {
        table.keepDue(expired.get(i));
      }
      return false;
    }
  }
}
