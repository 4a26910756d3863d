package io.santoku.engine.durability;

import io.santoku.engine.EffectApplier;
import io.santoku.engine.Partitions;
import io.santoku.engine.Store;
import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.Allocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Applies stored effects to a store on several threads, in an order that gives the same data.
///
/// The caller deals effects out by partition, so each key's stay in order. One that involves two
/// keys or a whole database is a barrier: the caller waits for the others and applies it itself. It
/// then carries on alone for a while, since where there is one barrier there are often many.
final class Replayer implements RecordReader.Visitor, AutoCloseable {
  private static final int MAX_THREADS = 8;
  private static final int EFFECTS_ALONE_AFTER_BARRIER = 2048;

  private final Store store;
  private final EffectApplier applier;
  private final EffectReader effect = new EffectReader();
  private final EffectCheck check = new EffectCheck();
  private final List<ReplayLane> lanes = new ArrayList<>();
  private int nextLane;
  private int effectsToApplyAlone = EFFECTS_ALONE_AFTER_BARRIER;

  Replayer(Store store, Allocator allocator) {
    this.store = store;
    this.applier = new EffectApplier(store);
    int threads = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
    for (int index = 0; index < threads; index++) {
      lanes.add(new ReplayLane(store, allocator, index));
    }
  }

  @Override
  public boolean visit(long timeMillis, long effects, int length) throws IOException {
    requireDatabase(check.check(effects, length, false));
    deal(effects, length, false);
    return true;
  }

  private void deal(long effects, int length, boolean ofSnapshot) {
    effect.wrap(effects, length);
    while (effect.next()) {
      if (effect.kind() == EffectKind.FLUSH && effect.database() >= store.databaseCount()) {
        continue;
      }
      if (!effect.kind().changesOneKey() || effect.size() > ReplayLane.BATCH_BYTES) {
        finish();
        effectsToApplyAlone = EFFECTS_ALONE_AFTER_BARRIER;
      }
      long hash = store.hash(effect.key().address(), effect.key().length());
      if (effectsToApplyAlone > 0) {
        effectsToApplyAlone--;
        applier.apply(effect, hash);
      } else {
        int partition = Partitions.of(effect.database(), effect.key(), hash);
        lanes
            .get((partition * lanes.size()) >>> PartitionLocks.PARTITION_BITS)
            .add(effect.address(), effect.size(), ofSnapshot);
      }
    }
  }

  /// As [#visit], for a snapshot's record. One that starts with a whole key holds only such, each
  /// of its own, so it can go to any thread. The pieces of a string must wait for all of those; a
  /// large collection's are dealt out, like its start, by partition.
  boolean visitSnapshot(long timeMillis, long effects, int length) throws IOException {
    requireDatabase(check.check(effects, length, true));
    effect.wrap(effects, length);
    if (effect.next() && effect.putsWholeKey()) {
      if (lanes.get(nextLane).add(effects, length, true)) {
        nextLane = (nextLane + 1) % lanes.size();
      }
      return true;
    }
    if (effect.kind() == EffectKind.WRITE_RANGE) {
      finish();
    }
    deal(effects, length, true);
    return true;
  }

  /// Prepares for a snapshot with this many keys in a database.
  void makeRoomFor(int database, long keys) throws IOException {
    if (keys > 0) {
      requireDatabase(database);
      applier.makeRoomFor(database, keys);
    }
  }

  /// Returns when every effect so far has been applied.
  void finish() {
    lanes.forEach(ReplayLane::submit);
    lanes.forEach(ReplayLane::awaitIdle);
    applier.reportMemory();
  }

  /// Takes back everything applied so far.
  void discardAll() {
    finish();
    applier.flushAll();
  }

  /// Empties the durable databases at one moment.
  void discardDurable() {
    applier.flushDurable();
  }

  @Override
  public void close() {
    lanes.forEach(ReplayLane::close);
    applier.close();
  }

  private void requireDatabase(int database) throws IOException {
    if (database >= store.databaseCount()) {
      throw new IOException(
          "The data uses database "
              + database
              + ", but 'databases' is only "
              + store.databaseCount());
    }
  }
}
