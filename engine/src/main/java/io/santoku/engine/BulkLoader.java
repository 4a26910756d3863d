package io.santoku.engine;

import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.Prefetcher;
import io.santoku.engine.table.Records;

/// Adds a snapshot's keys to a store that is loading, for one thread at a time.
///
/// The keys are known to be new, and nobody is told of them, so a string goes straight to the
/// tables. A restart is much spent waiting for the JIT, and this is a third of the code that an
/// [EffectApplier] would run. Records gather by partition and are inserted many to a lock, or the
/// threads would pass each table's cache lines back and forth. See `bench/durability restart`.
public final class BulkLoader implements AutoCloseable {
  private static final int GATHERED = Prefetcher.CAPACITY;

  private final Store store;
  private final EffectApplier applier;
  private final Transaction transaction;
  private final EffectReader put = new EffectReader();
  private final long[] records = new long[PartitionLocks.PARTITIONS * GATHERED];
  private final long[] hashes = new long[records.length];
  private final int[] counts = new int[PartitionLocks.PARTITIONS];

  /// Of all the gathered records.
  private int database;

  /// `applier` takes whatever is not a string.
  public BulkLoader(Store store, EffectApplier applier) {
    this.applier = applier;
    this.store = store;
    this.transaction = store.newTransaction();
  }

  /// Each effect must change one key, in a database that there is. A string that is put must not be
  /// in the store, and may not be until [#finish].
  public void addAll(long effects, int length) {
    put.wrap(effects, length);
    while (put.next()) {
      long hash = store.hash(put.key().address(), put.key().length());
      if (put.kind() == EffectKind.PUT_STRING) {
        gather(hash);
      } else {
        addOther(hash);
      }
    }
  }

  public void finish() {
    for (int partition = 0; partition < counts.length; partition++) {
      insertGathered(partition);
    }
    transaction.reportMemory();
    applier.reportMemory();
  }

  @Override
  public void close() {
    for (int partition = 0; partition < counts.length; partition++) {
      while (counts[partition] > 0) {
        transaction.workspace.free(records[partition * GATHERED + --counts[partition]]);
      }
    }
    transaction.close();
  }

  private void addOther(long hash) {
    if (put.kind() == EffectKind.WRITE_RANGE) {
      insertGathered(Partitions.of(put.database(), put.key(), hash));
    }
    applier.apply(put, hash);
  }

  private void gather(long hash) {
    if (put.database() != database) {
      finish();
      database = put.database();
    }
    int partition = Partitions.of(database, put.key(), hash);
    if (counts[partition] == GATHERED) {
      insertGathered(partition);
    }
    int index = partition * GATHERED + counts[partition];
    records[index] = makeRecord();
    hashes[index] = hash;
    counts[partition]++;
  }

  private long makeRecord() {
    Slice key = put.key();
    Slice value = put.bytes();
    long record =
        Records.create(
            transaction.workspace.blocks(),
            key.address(),
            key.length(),
            ValueType.STRING,
            put.flags(),
            value.length(),
            put.number());
    Memory.copy(value.address(), Records.value(record), value.length());
    Records.setStampAndMark(record, store.stamps(database).fresh(), store.database(database).mark);
    if (put.number() != Records.NO_DEADLINE && !store.database(database).hasHadDeadlines) {
      store.database(database).hasHadDeadlines = true;
    }
    return record;
  }

  private void insertGathered(int partition) {
    if (counts[partition] == 0) {
      return;
    }
    int first = partition * GATHERED;
    transaction.beginOn(Partitions.lockOf(database, partition), false);
    try {
      KeyTable table = store.table(database, partition);
      long bytesBefore = table.bytes();
      transaction
          .expectations()
          .fetchForInsertion(table, hashes, records, first, counts[partition]);
      for (; counts[partition] > 0; counts[partition]--) {
        int last = first + counts[partition] - 1;
        table.insert(hashes[last], records[last], transaction.workspace);
      }
      transaction.meter.add(store.database(database), table.bytes() - bytesBefore);
    } finally {
      transaction.commit();
    }
  }
}
