package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.partitionOf;

import io.santoku.engine.table.ItemPrefetcher;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.Prefetcher;

/// The keys that one thread's next transactions will use, to be fetched into the CPU's cache
/// together. None of this needs a lock, or changes what a transaction sees.
public final class Expectations {
  private final Store store;
  private final Prefetcher keys;
  private final ItemPrefetcher items;
  private final int[] databases = new int[Prefetcher.CAPACITY];
  private final long[] hashes = new long[Prefetcher.CAPACITY];
  private int count;
  private long lastHash;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private long sink;

  Expectations(Store store) {
    this.store = store;
    this.keys = new Prefetcher(store.allocator);
    this.items = new ItemPrefetcher(store.allocator, store.hasher);
  }

  /// Keys beyond [Prefetcher#CAPACITY] are ignored.
  public void addKey(int database, long hash) {
    if (hash != lastHash && count < hashes.length) {
      lastHash = hash;
      databases[count] = database;
      hashes[count++] = hash;
    }
  }

  /// A field or member of an expected key. Its bytes must stay until the next [#fetch].
  public void addItem(int database, long keyHash, long name, int nameLength) {
    int partition = partitionOf(keyHash);
    items.add(store.database(database).directory, partition, keyHash, name, nameLength);
  }

  public void fetch() {
    // In a loop of its own, so that the directories' cache misses overlap too.
    for (int i = 0; i < count; i++) {
      keys.add(store.database(databases[i]).directory, partitionOf(hashes[i]), hashes[i]);
    }
    keys.findRecords();
    // Here they come from other cores while the records come from memory.
    fetchLocks();
    keys.touchRecords();
    items.run();
    count = 0;
  }

  void fetchForInsertion(KeyTable table, long[] hashes, long[] records, int from, int added) {
    keys.runForInsertion(table, hashes, records, from, added);
  }

  private void fetchLocks() {
    for (int i = 0; i < count; i++) {
      store.locks.prefetch(partitionOf(hashes[i]));
    }
    Positions positions = store.positions;
    if (positions != null && positions.journal.isRecording()) {
      long sum = 0;
      for (int i = 0; i < count; i++) {
        sum += positions.lastWrite(positions.place(databases[i], partitionOf(hashes[i])));
      }
      sink += sum;
    }
  }
}
