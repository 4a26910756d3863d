package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.lock.LockSet;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.HashSet;
import java.util.Set;

/// Tells one client whether any of the keys that it watches has changed or expired since.
///
/// Keys are known by their 64-bit hashes alone: a collision, all but impossible with a secret hash,
/// would only report a change too many.
public final class Watcher implements AutoCloseable {
  public static final int MAX_KEYS = 1 << 20;

  record Watch(Watcher watcher, int database, long hash, boolean existed) {}

  private final Watches registry;
  private final Set<Watch> watches = new HashSet<>();
  private final LockSet partitions = new LockSet();
  private long earliestDeadline = Long.MAX_VALUE;
  private volatile boolean changed;

  public Watcher(Store store) {
    this.registry = store.watches;
  }

  public void watch(Entry entry) {
    if (watches.size() >= MAX_KEYS) {
      throw new MemoryExhaustedException("a client can watch at most " + MAX_KEYS + " keys");
    }
    var watch = new Watch(this, entry.databaseNumber(), entry.hash(), entry.exists());
    if (watches.add(watch)) {
      registry.add(watch);
      partitions.addKey(entry.hash());
      if (entry.deadline() != NO_DEADLINE) {
        earliestDeadline = Math.min(earliestDeadline, entry.deadline());
      }
    }
  }

  public int size() {
    return watches.size();
  }

  /// The locks that [#isIntact] needs.
  public LockSet partitions() {
    return partitions;
  }

  public boolean isIntact(Transaction transaction) {
    for (Watch watch : watches) {
      // The answer reveals writes to these keys, so it depends on them as a read does.
      transaction.access(watch.database(), PartitionLocks.partitionOf(watch.hash()));
    }
    return !changed && earliestDeadline >= transaction.nowMillis();
  }

  /// Stops watching. It needs no lock.
  @Override
  public void close() {
    watches.forEach(registry::remove);
    watches.clear();
  }

  void markChanged() {
    changed = true;
  }
}
