package io.santoku.engine;

import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntPredicate;

/// All of a small store's data at one moment, as effects on the heap. The journal hears nothing of
/// a restore, so it is only for a store that keeps no files and has no replicas.
public final class StoreImage {
  private final Store store;
  private final Queue<byte[]> pieces = new ConcurrentLinkedQueue<>();

  /// It blocks.
  public StoreImage(Store store) {
    this.store = store;
    store.captureLock().lock();
    try (Transaction transaction = store.newTransaction();
        Capture capture = begin(transaction)) {
      while (capture.step()) {}
    } finally {
      store.captureLock().unlock();
    }
  }

  /// Replaces the store's data in one transaction, so clients may stay connected. It blocks.
  public void restore() {
    store.captureLock().lock();
    try (var applier = new EffectApplier(store)) {
      Transaction transaction = applier.transaction;
      transaction.beginExclusive();
      try {
        refill(applier, database -> database != Store.TEMPORARY_DATABASE);
        store.succession.mirrors.forEach(mirror -> mirror.reloaded(transaction));
        // Last, as mirrors take whatever is there to be left from before.
        refill(applier, database -> database == Store.TEMPORARY_DATABASE);
      } finally {
        transaction.commit();
        applier.reportMemory();
      }
    } finally {
      store.captureLock().unlock();
    }
  }

  private Capture begin(Transaction transaction) {
    transaction.beginExclusive();
    try {
      return Capture.begin(transaction, _ -> true, new Collector());
    } finally {
      transaction.commit();
    }
  }

  private void refill(EffectApplier applier, IntPredicate includes) {
    var databases = new Databases(applier.transaction);
    for (int number = Store.LOWEST_DATABASE; number < store.databaseCount(); number++) {
      if (includes.test(number)) {
        databases.flush(number);
      }
    }
    var effect = new EffectReader();
    for (byte[] piece : pieces) {
      try (var offHeap = new GrowableBuffer(store.allocator)) {
        offHeap.append(piece);
        for (effect.wrap(offHeap.address(), offHeap.length()); effect.next(); ) {
          if (includes.test(effect.database())) {
            applier.applyInTransaction(effect);
          }
        }
      }
    }
  }

  private final class Collector implements Capture.Sink {
    @Override
    public void write(EffectBuffer effects) {
      var piece = new byte[effects.length()];
      Memory.copy(effects.address(), piece, piece.length);
      pieces.add(piece);
    }

    @Override
    public boolean isBacklogged() {
      return false;
    }
  }
}
