package io.santoku.engine;

import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.Prefetcher;
import io.santoku.engine.table.Records;

/// Adds a snapshot's keys to a store that is loading, on one thread.
///
/// The keys are known to be new, and nobody is told of them, so a string goes straight to the
/// tables. A restart is mostly spent waiting for the JIT, and this is a third of the code that an
/// [EffectApplier] would run; `bench/durability restart` shows the difference.
public final class BulkLoader implements AutoCloseable {
  private final Store store;
  private final EffectApplier applier;
  private final Transaction transaction;
  private final EffectReader put = new EffectReader();
  private final long[] records = new long[Prefetcher.CAPACITY];
  private final long[] hashes = new long[Prefetcher.CAPACITY];
  private final int[] databases = new int[Prefetcher.CAPACITY];
  private int pending;

  /// `applier` takes whatever is not a string.
  public BulkLoader(Store store, EffectApplier applier) {
    this.applier = applier;
    this.store = store;
    this.transaction = store.newTransaction();
  }

  /// A string that is put must not be in the store.
  public void addAll(long effects, int length) {
    put.wrap(effects, length);
    try {
      while (put.next()) {
        if (put.highestDatabase() >= store.databaseCount() || !put.kind().changesOneKey()) {
          throw new MalformedDataException("a snapshot holds an effect that it cannot");
        }
        if (put.kind() == EffectKind.PUT_STRING) {
          makeRecord();
        } else {
          applier.apply(put, store.hash(put.key().address(), put.key().length()));
        }
        if (pending == records.length) {
          insertPending();
        }
      }
    } finally {
      insertPending();
      transaction.reportMemory();
      applier.reportMemory();
    }
  }

  @Override
  public void close() {
    transaction.close();
  }

  private void makeRecord() {
    long key = put.key().address();
    int keyLength = put.key().length();
    int valueLength = put.bytes().length();
    long record =
        Records.create(
            transaction.workspace.blocks(),
            key,
            keyLength,
            ValueType.STRING,
            put.flags(),
            valueLength,
            put.number());
    Memory.copy(put.bytes().address(), Records.value(record), valueLength);
    Records.setStampAndMark(record, store.stamps().fresh(), store.mark);
    if (put.number() != Records.NO_DEADLINE && !store.database(put.database()).hasHadDeadlines) {
      store.database(put.database()).hasHadDeadlines = true;
    }
    records[pending] = record;
    hashes[pending] = store.hash(key, keyLength);
    databases[pending] = put.database();
    transaction.expect(put.database(), hashes[pending++]);
  }

  private void insertPending() {
    int count = pending;
    pending = 0;
    transaction.prefetchBuckets();
    for (int i = 0; i < count; i++) {
      insert(databases[i], hashes[i], records[i]);
    }
  }

  private void insert(int database, long hash, long record) {
    int partition = PartitionLocks.partitionOf(hash);
    transaction.beginOn(partition, false);
    try {
      KeyTable table = store.table(database, partition);
      long bytesBefore = table.bytes();
      table.insert(hash, record, transaction.workspace);
      transaction.meter.add(store.database(database), table.bytes() - bytesBefore);
    } finally {
      transaction.commit();
    }
  }
}
