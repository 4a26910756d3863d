package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;
import static io.santoku.engine.lock.PartitionLocks.PARTITION_BITS;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;
import io.santoku.engine.table.Records;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// What a running [Transaction] can do with whole databases. All but [#scan] and [#deleteMatching]
/// need the lock of every partition.
public final class Databases {
  private static final int MIN_KEYS_WORTH_SIZING = 64;

  private final Transaction transaction;
  private final Store store;
  private final RecordList records = new RecordList();
  private final Slice key = new Slice();
  private final Entry entry;

  public Databases(Transaction transaction) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.entry = new Entry(transaction);
  }

  /// The number of keys, counting those that have expired but are not yet deleted.
  public long size(int database) {
    return accessAll(database).sum(KeyTable::size);
  }

  /// Empties a database at once. Its memory is freed in the background.
  public void flush(int database) {
    accessAll(database);
    List<KeyRule> rules = store.rulesIn(database);
    if (rules.isEmpty() || transaction.repeatsEffects()) {
      empty(database);
    } else {
      transaction.atomically(() -> {
        rules.forEach(rule -> rule.beforeFlush(transaction));
        empty(database);
      });
    }
  }

  /// Both must be durable, or neither, except in a log that was written when that was so. It throws
  /// [KeyRuleException] if either has a rule, which could follow only key by key.
  public void swap(int first, int second) {
    if (store.isDurable(first) != store.isDurable(second) && !store.isLoading()) {
      throw new IllegalArgumentException(
          "only one of databases " + first + " and " + second + " is durable");
    }
    accessAll(first);
    accessAll(second);
    if (first == second) {
      return;
    }
    if (!transaction.repeatsEffects()) {
      requireNoRule(first);
      requireNoRule(second);
    }
    prepareChange(first);
    Effects effects = prepareChange(second);
    transaction.countChanges(first, 1);
    exchange(first, second);
    store.versions.retireAll();
    made(() -> {}, () -> exchange(first, second));
    if (effects != null) {
      effects.swap(first, second);
    }
  }

  /// Any key that has not expired, or null. The view is good until the next change.
  public @Nullable Slice randomKey(int database) {
    var random = ThreadLocalRandom.current();
    for (long size = size(database); size > 0; size--) {
      KeyTable table = tableHolding(store.database(database), random.nextLong(size));
      records.clear();
      table.sample(random.nextLong(), records);
      long record = records.get(random.nextInt(records.size()));
      if (!transaction.hasExpired(record)) {
        return keyOf(record);
      }
      if (!entry.at(database, record, table.hashOf(record)).mayExpire()) {
        return firstLiveKey(database);
      }
      entry.expire();
    }
    return null;
  }

  /// The one partition that [#scan] needs for this cursor.
  public static int partitionOf(long cursor) {
    return (int) cursor & (PARTITIONS - 1);
  }

  /// Shows `visitor` about `wanted` keys, or the rest of the cursor's partition, and returns the
  /// next cursor. A scan starts and ends at zero, and shows a key that exists throughout exactly
  /// once, however the tables change in between.
  public long scan(int database, long cursor, int wanted, BiConsumer<Slice, ValueType> visitor) {
    long next = gather(database, cursor, wanted);
    for (int i = 0; i < records.size(); i++) {
      if (!transaction.hasExpired(records.get(i))) {
        visitor.accept(keyOf(records.get(i)), Records.type(records.get(i)));
      }
    }
    return next;
  }

  /// As [#scan], deleting the keys that pass a test. It reports each as it goes, since running out
  /// of memory may stop it halfway.
  public long deleteMatching(
      int database, long cursor, int wanted, Predicate<Slice> test, Runnable onDeleted) {
    long next = gather(database, cursor, wanted);
    for (int i = 0; i < records.size(); i++) {
      long record = records.get(i);
      if (test.test(keyOf(record)) && !transaction.hasExpired(record)) {
        long hash = store.table(database, partitionOf(cursor)).hashOf(record);
        entry.at(database, record, hash);
        if (store.ruleOf(database, record) == null) {
          entry.delete(Cause.DEL);
        } else {
          transaction.enforcement().enforcing(() -> entry.delete(Cause.DEL));
        }
        onDeleted.run();
      }
    }
    return next;
  }

  /// Sizes the tables of an empty database for this many keys.
  void makeRoomFor(int number, long keys) {
    Database database = accessAll(number);
    long keysPerTable = keys / PARTITIONS;
    for (int partition = 0;
        keysPerTable >= MIN_KEYS_WORTH_SIZING && partition < PARTITIONS;
        partition++) {
      KeyTable table = store.table(number, partition);
      long bytesBefore = table.bytes();
      table.makeRoomFor(keysPerTable, transaction.workspace);
      transaction.meter.add(database, table.bytes() - bytesBefore);
    }
  }

  private void empty(int database) {
    Database flushed = accessAll(database);
    long keys = flushed.sum(KeyTable::size);
    Effects effects = prepareChange(database);
    transaction.countChanges(database, keys);
    long bytes = flushed.sum(KeyTable::bytes);
    if (bytes > 0) {
      store.replace(database, new Database(store.allocator));
      store.usedBytes.addAndGet(-bytes);
      made(
          () -> store.discard(flushed),
          () -> {
            store.replace(database, flushed);
            store.usedBytes.addAndGet(bytes);
          });
    } else {
      made(() -> {}, () -> {}); // Savepoints rely on every effect having a change.
    }
    if (effects != null) {
      effects.flush(database);
    }
  }

  /// Lists the records for one step of a scan, and returns the next cursor.
  private long gather(int database, long cursor, int wanted) {
    int partition = partitionOf(cursor);
    KeyTable table = transaction.access(database, partition);
    int position = 0;
    records.clear();
    if (table != null) {
      position = (int) (cursor >>> PARTITION_BITS);
      do {
        position = table.scan(position, records);
      } while (position != 0 && records.size() < wanted);
      records.prefetch();
    }
    return position == 0
        ? (partition + 1) % PARTITIONS
        : Integer.toUnsignedLong(position) << PARTITION_BITS | partition;
  }

  /// For when expired keys cannot be deleted, and so could be drawn again and again.
  private @Nullable Slice firstLiveKey(int database) {
    for (KeyTable table : store.database(database).tables) {
      for (int segment = 0; table != null && segment < table.segmentCount(); segment++) {
        records.clear();
        table.collectSegment(segment, records);
        for (int i = 0; i < records.size(); i++) {
          if (!transaction.hasExpired(records.get(i))) {
            return keyOf(records.get(i));
          }
        }
      }
    }
    return null;
  }

  private void requireNoRule(int database) {
    List<KeyRule> rules = store.rulesIn(database);
    if (!rules.isEmpty()) {
      throw new KeyRuleException(
          "database " + database + " cannot be swapped while it has " + rules.getFirst().name(),
          null);
    }
  }

  private Database accessAll(int database) {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      transaction.access(database, partition);
    }
    return store.database(database);
  }

  private @Nullable Effects prepareChange(int database) {
    UndoLog undoLog = transaction.undoLog();
    if (undoLog != null) {
      undoLog.checkRoom();
    }
    return transaction.recorder.writingAll(database);
  }

  private void made(Runnable keep, Runnable undo) {
    UndoLog undoLog = transaction.undoLog();
    if (undoLog == null) {
      keep.run();
    } else {
      undoLog.add(new DatabaseChange(keep, undo));
    }
  }

  private void exchange(int first, int second) {
    Database database = store.database(first);
    store.replace(first, store.database(second));
    store.replace(second, database);
  }

  private static KeyTable tableHolding(Database database, long keyIndex) {
    long remaining = keyIndex;
    for (KeyTable table : database.tables) {
      if (table != null) {
        remaining -= table.size();
        if (remaining < 0) {
          return table;
        }
      }
    }
    throw new IllegalStateException("no key number " + keyIndex);
  }

  private Slice keyOf(long record) {
    return key.wrap(Records.key(record), Records.keyLength(record));
  }

  private record DatabaseChange(Runnable onKeep, Runnable onUndo) implements UndoLog.Change {
    @Override
    public void keep() {
      onKeep.run();
    }

    @Override
    public void undo() {
      onUndo.run();
    }
  }
}
