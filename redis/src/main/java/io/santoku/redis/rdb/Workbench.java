package io.santoku.redis.rdb;

import io.santoku.engine.EffectApplier;
import io.santoku.engine.Engine;
import io.santoku.engine.Entry;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.memory.Slice;
import java.time.Instant;
import java.time.InstantSource;

/// A private store, in which values are put together from a capture's effects, for as long as it
/// takes to write them. Its clock stands at zero, so that nothing in it expires.
final class Workbench implements AutoCloseable {
  private final Engine engine = new Engine(InstantSource.fixed(Instant.EPOCH));
  private final Store store;
  private final EffectApplier applier;
  private final Transaction transaction;
  private final Entry entry;
  private final ValueWriter values;

  Workbench(int databaseCount) {
    this.store = engine.openStore(databaseCount, null);
    this.applier = new EffectApplier(store);
    this.transaction = store.newTransaction();
    this.entry = new Entry(transaction);
    this.values = new ValueWriter(transaction, engine.allocator());
  }

  void apply(EffectReader effect) {
    applier.apply(effect, hashOf(effect.key()));
  }

  /// Writes a key to the file, and forgets it.
  void moveOut(int database, Slice key, RdbFileWriter file) {
    long hash = hashOf(key);
    transaction.locks().addKey(hash);
    transaction.beginWhenFree();
    try {
      file.add(database, key, entry.find(database, key.address(), key.length(), hash), values);
      entry.delete(Cause.NONE);
    } finally {
      transaction.commit();
    }
  }

  @Override
  public void close() {
    values.close();
    transaction.close();
    applier.close();
    engine.close();
  }

  private long hashOf(Slice key) {
    return store.hash(key.address(), key.length());
  }
}
