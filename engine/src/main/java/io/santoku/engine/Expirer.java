package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;
import io.santoku.engine.table.Records;
import java.util.function.IntPredicate;

/// Deletes the keys and hash fields whose deadlines have passed, whether or not anybody reads them.
final class Expirer implements AutoCloseable {
  /// Bounds how long a lock is held.
  private static final int SEGMENTS_PER_VISIT = 2;

  private static final int FIELDS_PER_SEGMENT = 1024;
  private static final int KEPT_KEY_BYTES = 1024;

  private final Transaction transaction;
  private final Store store;
  private final Entry entry;
  private final RecordList expired = new RecordList();
  private final Courtesy courtesy = new Courtesy();
  private final HashValue hash;
  private final GrowableBuffer key;

  // How far it has come with the expired records of one segment.
  private int done;
  private int fieldsLeft;

  Expirer(Transaction transaction) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.entry = new Entry(transaction);
    this.hash = new HashValue(transaction);
    this.key = new GrowableBuffer(store.allocator);
  }

  /// Visits once each table that was due at `nowMillis`. Returns whether any of them has more.
  boolean visitDueTables(long nowMillis) {
    return visitDueTables(nowMillis, transaction::tryBeginOn);
  }

  /// Visits them until none has more, and waits for those that are locked.
  void emptyDueTables(long nowMillis) {
    IntPredicate waitForLock =
        lock -> {
          transaction.beginOn(lock, false);
          return true;
        };
    while (visitDueTables(nowMillis, waitForLock)) {}
  }

  private boolean visitDueTables(long nowMillis, IntPredicate beginsOnLock) {
    boolean more = false;
    for (int number = Store.LOWEST_DATABASE; number < store.databaseCount(); number++) {
      Database database = store.database(number);
      boolean isSwept = database.hasHadDeadlines && store.mayDeleteInBackground(number);
      for (int partition = 0; isSwept && partition < PARTITIONS; partition++) {
        KeyTable glimpsed = database.tables[partition];
        if (glimpsed != null
            && glimpsed.earliestDeadline() < nowMillis
            && beginsOnLock.test(Partitions.lockOf(number, partition))) {
          try {
            more |= visit(number, partition, Math.min(nowMillis, transaction.nowMillis()));
          } finally {
            transaction.commit();
          }
          courtesy.offerCore();
        }
      }
    }
    return more;
  }

  @Override
  public void close() {
    key.close();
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

  /// Returns false if there was no memory to record a deletion, or the locks of a rule are busy.
  /// The rest wait for a later visit.
  private boolean deleteExpired(int database, KeyTable table) {
    fieldsLeft = FIELDS_PER_SEGMENT;
    done = 0;
    try {
      while (done < expired.size() && fieldsLeft > 0) {
        KeyRule rule = store.ruleOf(database, expired.get(done));
        if (rule == null) {
          deleteNext(database, table);
        } else if (transaction.enforcement.tryToLock(rule)) {
          transaction.enforcement.run(() -> deleteNext(database, table), false);
        } else {
          return false;
        }
      }
      return true;
    } catch (MemoryExhaustedException full) {
      return false;
    } finally {
      for (int i = done; i < expired.size(); i++) {
        table.keepDue(expired.get(i));
      }
    }
  }

  private void deleteNext(int database, KeyTable table) {
    long record = expired.get(done);
    if (transaction.hasExpired(record)) {
      entry.at(database, record, table.hashOf(record)).expire();
      done++;
    } else {
      // First, as the record may move. The next sweep finds its true next deadline.
      table.keepDue(record);
      done++;
      fieldsLeft -= expireFields(database, record, table.hashOf(record), fieldsLeft);
    }
  }

  private int expireFields(int database, long record, long keyHash, int limit) {
    key.clear(KEPT_KEY_BYTES);
    key.append(Records.key(record), Records.keyLength(record));
    return hash.expireFieldsOf(entry.find(database, key.address(), key.length(), keyHash), limit);
  }
}
