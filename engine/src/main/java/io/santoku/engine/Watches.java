package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;
import static io.santoku.engine.lock.PartitionLocks.partitionOf;

import io.santoku.engine.Watcher.Watch;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;
import io.santoku.engine.table.Records;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Predicate;

/// A store's watched keys. Committing transactions replay their effects here, under their locks.
final class Watches implements Effects {
  private final Store store;
  private final Map<Long, Set<Watch>> byHash = new ConcurrentHashMap<>();
  private final AtomicIntegerArray countByPartition = new AtomicIntegerArray(PARTITIONS);

  Watches(Store store) {
    this.store = store;
  }

  int size() {
    return byHash.size();
  }

  boolean any() {
    return !byHash.isEmpty();
  }

  boolean any(int partition) {
    return countByPartition.get(partition) != 0;
  }

  /// Under the lock of the key's partition, so that no write can slip past.
  void add(Watch watch) {
    countByPartition.incrementAndGet(partitionOf(watch.hash()));
    byHash.compute(
        watch.hash(),
        (_, existing) -> {
          Set<Watch> watches = existing == null ? ConcurrentHashMap.newKeySet(1) : existing;
          watches.add(watch);
          return watches;
        });
  }

  void remove(Watch watch) {
    byHash.computeIfPresent(
        watch.hash(),
        (_, watches) -> {
          watches.remove(watch);
          return watches.isEmpty() ? null : watches;
        });
    countByPartition.decrementAndGet(partitionOf(watch.hash()));
  }

  @Override
  public void putString(Cause cause, int database, Slice key, Slice value, long deadline) {
    changed(database, key);
  }

  @Override
  public void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes) {
    changed(database, key);
  }

  @Override
  public void putCollection(
      Cause cause, int database, Slice key, ValueType type, Slice items, long deadline) {
    changed(database, key);
  }

  @Override
  public void changeItems(
      Cause cause, int database, Slice key, ValueType type, ItemChange change, Slice bytes) {
    changed(database, key);
  }

  @Override
  public void note(Cause cause, int database, Slice key) {}

  @Override
  public void setDeadline(Cause cause, int database, Slice key, long deadline) {
    changed(database, key);
  }

  @Override
  public void delete(Cause cause, int database, Slice key) {
    // A key that had expired before it was watched is deleted by the watching transaction itself.
    mark(database, key, watch -> cause != Cause.EXPIRED || watch.existed());
  }

  @Override
  public void move(int database, Slice key, int targetDatabase, Slice targetKey) {
    changed(database, key);
    changed(targetDatabase, targetKey);
  }

  @Override
  public void copy(int database, Slice key, int targetDatabase, Slice targetKey) {
    changed(targetDatabase, targetKey);
  }

  @Override
  public void swap(int database, int otherDatabase) {
    markAll(watch ->
        (watch.database() == database || watch.database() == otherDatabase)
            && (watch.existed()
                || exists(database, watch.hash())
                || exists(otherDatabase, watch.hash())));
  }

  @Override
  public void flush(int database) {
    markAll(watch -> watch.database() == database && watch.existed());
  }

  private void changed(int database, Slice key) {
    mark(database, key, _ -> true);
  }

  private void mark(int database, Slice key, Predicate<Watch> affected) {
    long hash = store.hash(key.address(), key.length());
    if (any(partitionOf(hash))) {
      for (Watch watch : byHash.getOrDefault(hash, Set.of())) {
        if (watch.database() == database && affected.test(watch)) {
          watch.watcher().markChanged();
        }
      }
    }
  }

  private void markAll(Predicate<Watch> affected) {
    byHash.values().stream()
        .flatMap(Set::stream)
        .filter(affected)
        .forEach(watch -> watch.watcher().markChanged());
  }

  private boolean exists(int database, long hash) {
    KeyTable table = store.databases[database].tables[partitionOf(hash)];
    if (table == null) {
      return false;
    }
    var candidates = new RecordList();
    table.collectCandidates(hash, candidates);
    for (int i = 0; i < candidates.size(); i++) {
      if (table.hashOf(candidates.get(i)) == hash) {
        long deadline = Records.deadline(candidates.get(i));
        return deadline == Records.NO_DEADLINE || deadline >= store.clock().millis();
      }
    }
    return false;
  }
}
