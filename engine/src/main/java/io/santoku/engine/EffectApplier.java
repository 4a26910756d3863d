package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Prefetcher;
import java.util.Arrays;
import java.util.stream.IntStream;

/// Applies stored effects to a store, on one thread, each as a transaction of its own.
///
/// It never expires, evicts or refuses for `maxmemory`: those decisions are among the effects, and
/// a key that looks expired may yet be given a new deadline by a later one. An effect on a key that
/// is missing, as after damage was skipped, does nothing.
public final class EffectApplier implements AutoCloseable {
  private final Store store;
  final Transaction transaction;
  private final Databases databases;
  private final Entry entry;
  private final Entry target;
  private final ItemApplier items;
  private final Changes changes = new Changes();
  private final EffectReader[] batch = new EffectReader[Prefetcher.CAPACITY];
  private final long[] hashes = new long[Prefetcher.CAPACITY];
  private long hash;

  public EffectApplier(Store store) {
    this.store = store;
    this.transaction = store.newTransaction();
    this.databases = new Databases(transaction);
    this.entry = new Entry(transaction);
    this.target = new Entry(transaction);
    this.items = new ItemApplier(transaction);
    Arrays.setAll(batch, _ -> new EffectReader());
    transaction.onlyRepeatEffects();
  }

  /// Applies a run of effects, fetching their keys from memory a batch at a time.
  public void applyAll(long effects, int length) {
    long end = effects + length;
    for (long at = effects; at < end; ) {
      at = applyBatch(at, end);
    }
    reportMemory();
  }

  public void apply(EffectReader effect, long keyHash) {
    hash = keyHash;
    int lock = Partitions.lockOf(effect.database(), effect.key(), keyHash);
    transaction.beginOn(lock, !effect.kind().changesOneKey());
    try {
      effect.sendTo(changes);
    } finally {
      transaction.commit();
    }
  }

  /// For a dynamic transaction that the caller has begun.
  void applyInTransaction(EffectReader effect) {
    hash = store.hash(effect.key().address(), effect.key().length());
    effect.sendTo(changes);
  }

  /// Sizes an empty database's tables for the keys to come, which spares splitting their buckets.
  public void makeRoomFor(int database, long keys) {
    transaction.runExclusively(() -> databases.makeRoomFor(database, keys));
  }

  /// Empties the system database too.
  public void flushAll() {
    for (int number = Store.LOWEST_DATABASE; number < store.databaseCount(); number++) {
      flush(number);
    }
  }

  public void flushDurable() {
    transaction.runExclusively(() ->
        IntStream.range(Store.LOWEST_DATABASE, store.databaseCount())
            .filter(store::isDurable)
            .forEach(databases::flush));
  }

  public void flush(int database) {
    transaction.runExclusively(() -> databases.flush(database));
  }

  public void reportMemory() {
    transaction.reportMemory();
  }

  @Override
  public void close() {
    transaction.close();
  }

  /// Returns the address after the effects that it has applied.
  private long applyBatch(long start, long end) {
    long at = start;
    int count = 0;
    for (; count < batch.length && at < end; count++) {
      EffectReader effect = batch[count];
      effect.wrap(at, (int) (end - at));
      effect.next();
      at += effect.size();
      hashes[count] = store.hash(effect.key().address(), effect.key().length());
      transaction.expectations().addKey(effect.database(), hashes[count]);
    }
    transaction.expectations().fetch();
    for (int i = 0; i < count; i++) {
      apply(batch[i], hashes[i]);
    }
    return at;
  }

  private final class Changes implements Effects {
    @Override
    public void putString(
        Cause cause, int database, Slice key, Slice value, long flags, long deadline) {
      find(database, key).setString(value, flags, deadline, cause);
    }

    @Override
    public void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes) {
      if (find(database, key).exists() && !entry.holds(ValueType.STRING)) {
        entry.delete(Cause.NONE);
      }
      entry.writeRange(offset, bytes, cause);
    }

    @Override
    public void putCollection(
        Cause cause, int database, Slice key, ValueType type, Slice all, long deadline) {
      items.putCollection(find(database, key), type, all, deadline, cause);
    }

    @Override
    public void changeItems(
        Cause cause, int database, Slice key, ValueType type, ItemChange change, Slice bytes) {
      items.changeItems(find(database, key), type, change, bytes, cause);
    }

    @Override
    public void note(Cause cause, int database, Slice key) {
      // The change that follows says so again.
      if (cause != Cause.NEW) {
        find(database, key).note(cause);
      }
    }

    @Override
    public void setDeadline(Cause cause, int database, Slice key, long deadline) {
      if (find(database, key).exists()) {
        entry.setDeadline(deadline, cause);
      }
    }

    @Override
    public void delete(Cause cause, int database, Slice key) {
      if (find(database, key).exists()) {
        entry.delete(cause);
      }
    }

    @Override
    public void move(int database, Slice key, int targetDatabase, Slice targetKey) {
      if (find(database, key).exists()) {
        entry.moveTo(findTarget(targetDatabase, targetKey));
      }
    }

    @Override
    public void copy(int database, Slice key, int targetDatabase, Slice targetKey) {
      if (find(database, key).exists()) {
        entry.copyTo(findTarget(targetDatabase, targetKey));
      }
    }

    @Override
    public void swap(int database, int otherDatabase) {
      databases.swap(database, otherDatabase);
    }

    @Override
    public void flush(int database) {
      databases.flush(database);
    }

    private Entry find(int database, Slice key) {
      return entry.find(database, key.address(), key.length(), hash);
    }

    private Entry findTarget(int database, Slice key) {
      return target.find(
          database, key.address(), key.length(), store.hash(key.address(), key.length()));
    }
  }
}
