package io.santoku.engine;

import io.santoku.engine.eviction.AccessStamps;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;
import io.santoku.engine.table.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One store's background work, in short steps: expiry, eviction, freeing what was flushed, and
/// ageing the access stamps.
final class StoreKeeper implements AutoCloseable {
  /// As many as a round of expiry may take, so that neither kind of work crowds out the other.
  private static final int STEPS_PER_ROUND = 32;

  private static final int TICKS_STILL_EVICTING = 25;

  private final Store store;
  private final Transaction transaction;
  private final Expirer expirer;
  private final RecordList records = new RecordList();
  private final List<Chore> chores = new ArrayList<>();
  private long tickMillis;
  private boolean expiring;
  private boolean hasWorkLeft;
  private long evictedKeys;
  private int ticksSinceEviction = TICKS_STILL_EVICTING;
  private long agedAtSeconds;
  private @Nullable TableWalk ageing;

  StoreKeeper(Store store) {
    this.store = store;
    this.transaction = store.newTransaction();
    this.expirer = new Expirer(transaction);
    this.agedAtSeconds = store.stampSeconds();
  }

  /// Looks at the clock.
  void tick() {
    tickMillis = store.clock().millis();
    expiring = true;
    while (!store.newChores.isEmpty()) {
      chores.add(store.newChores.remove().apply(transaction));
    }
    long seconds = store.advanceStamps();
    if (Math.abs(seconds - agedAtSeconds) >= AccessStamps.AGEING_INTERVAL_SECONDS) {
      agedAtSeconds = seconds;
      ageing = new TableWalk(transaction, this::age);
    }
    long evicted = store.counters().lifetimeTotal(StoreCounter.EVICTED_KEYS);
    ticksSinceEviction =
        evicted != evictedKeys ? 0 : Math.min(ticksSinceEviction + 1, TICKS_STILL_EVICTING);
    evictedKeys = evicted;
    store.peakBytes();
    transaction.trim();
  }

  /// Does a little of each kind of work. Returns whether there is more to do at once.
  boolean work() {
    expiring = expiring && expirer.visitDueTables(tickMillis);
    boolean more = expiring;
    more |= evict();
    for (Chore chore : chores) {
      more |= chore.work();
    }
    for (int step = 0; step < STEPS_PER_ROUND; step++) {
      more |= store.garbage.releaseSome(transaction);
      more |= ageing != null && ageing.step();
    }
    transaction.reportMemory();
    hasWorkLeft = more;
    return more;
  }

  /// Whether the next tick should not pass it over.
  boolean isBusy() {
    return hasWorkLeft || isEvicting();
  }

  boolean isEvicting() {
    return ticksSinceEviction < TICKS_STILL_EVICTING;
  }

  boolean hasGarbage() {
    return store.garbage.keys() > 0;
  }

  /// A walk that offers everything in the store to the allocator's evacuation.
  CompactionWalk compactionWalk() {
    return new CompactionWalk(transaction);
  }

  /// Frees all of the store's data. Nobody may be using it.
  void releaseEverything() {
    for (Database database : store.allDatabases()) {
      store.garbage.add(database);
    }
    while (store.garbage.releaseSome(transaction)) {}
  }

  @Override
  public void close() {
    chores.forEach(Chore::close);
    expirer.close();
    transaction.close();
  }

  private boolean evict() {
    Evictor evictor = transaction.evictor();
    long before = evictor.evictions();
    try {
      evictor.makeRoomEverywhere();
    } catch (MemoryExhaustedException full) {
      return false; // No room to record a deletion, which freeing what was flushed may cure.
    }
    return evictor.evictions() > before;
  }

  private void age(KeyTable table, int segment) {
    AccessStamps stamps = store.stamps(Objects.requireNonNull(ageing).database());
    records.clear();
    table.collectSegment(segment, records);
    records.prefetch();
    for (int i = 0; i < records.size(); i++) {
      Records.setStamp(records.get(i), stamps.aged(Records.stamp(records.get(i))));
    }
  }
}
