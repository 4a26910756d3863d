package io.santoku.bench;

import io.santoku.engine.Entry;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Prefetcher;
import io.santoku.engine.table.Records;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/// One thread's gets or sets of 16-byte keys and 100-byte values, made as a door makes them: a
/// batch is prefetched, and then each key is a transaction of its own.
final class KeyLoad implements AutoCloseable {
  private static final int BATCH = Prefetcher.CAPACITY;
  private static final int KEY_BYTES = 16;
  private static final int VALUE_BYTES = 100;
  private static final int BUFFER_BYTES = 4096;

  private final Store store;
  private final Allocator allocator;
  private final Transaction transaction;
  private final Entry entry;
  private final long keys;
  private final Slice value;
  private final long[] hashes = new long[BATCH];
  private long position;

  KeyLoad(Store store, Allocator allocator) {
    this.store = store;
    this.allocator = allocator;
    this.transaction = store.newTransaction();
    this.entry = new Entry(transaction);
    this.keys = allocator.allocate(BUFFER_BYTES);
    Memory.zero(keys, BUFFER_BYTES);
    this.value = new Slice().wrap(keys + BATCH * KEY_BYTES, VALUE_BYTES);
  }

  void fill(int keyCount) {
    for (int number = 0; number < keyCount; number++) {
      prepare(0, number);
      run(0, true);
      yieldToBacklog();
    }
    awaitLog();
  }

  /// Returns how many operations it began before the deadline, once they could be acknowledged.
  long runUntil(long deadlineNanos, int keyCount, boolean writes) {
    long done = 0;
    for (; System.nanoTime() - deadlineNanos < 0; done += BATCH) {
      runBatch(keyCount, writes);
      yieldToBacklog();
    }
    awaitLog();
    return done;
  }

  @Override
  public void close() {
    allocator.free(keys, BUFFER_BYTES);
    transaction.close();
  }

  private void runBatch(int keyCount, boolean writes) {
    for (int slot = 0; slot < BATCH; slot++) {
      prepare(slot, ThreadLocalRandom.current().nextInt(keyCount));
    }
    for (long hash : hashes) {
      transaction.expectations().addKey(0, hash);
    }
    transaction.expectations().fetch();
    for (int slot = 0; slot < BATCH; slot++) {
      run(slot, writes);
    }
    transaction.reportMemory();
  }

  private void prepare(int slot, int number) {
    Memory.putLong(keyAt(slot), number);
    hashes[slot] = store.hash(keyAt(slot), KEY_BYTES);
  }

  private void run(int slot, boolean writes) {
    if (writes && !transaction.admit(0)) {
      throw new IllegalStateException("the store is full");
    }
    transaction.locks().addKey(hashes[slot]);
    while (!transaction.tryBegin()) {
      Thread.onSpinWait();
    }
    entry.find(0, keyAt(slot), KEY_BYTES, hashes[slot]).touch();
    if (writes) {
      entry.setString(value, Records.NO_DEADLINE, Cause.SET);
    } else if (entry.exists()) {
      entry.countRead();
      Memory.copy(entry.value().address(), value.address(), VALUE_BYTES);
    } else {
      throw new IllegalStateException("a key is missing");
    }
    position = Math.max(position, transaction.commit());
  }

  private void yieldToBacklog() {
    if (store.isBacklogged()) {
      awaitLog();
    }
  }

  private void awaitLog() {
    Journal journal = store.journal();
    if (journal != null) {
      var safe = new CompletableFuture<Void>();
      journal.whenSafe(position, () -> safe.complete(null));
      safe.orTimeout(1, TimeUnit.MINUTES).join();
    }
  }

  private long keyAt(int slot) {
    return keys + (long) slot * KEY_BYTES;
  }
}
