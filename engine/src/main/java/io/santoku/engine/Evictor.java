package io.santoku.engine;

import io.santoku.engine.VictimFinder.Outcome;
import io.santoku.engine.eviction.EvictionPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/// Deletes keys until the store and its databases are within their memory limits, for one thread.
///
/// A database over its own limit gives up its own keys. When the store is over, the largest
/// [EvictionGroup] that may be evicted from gives way.
final class Evictor {
  /// A writer that has evicted this many goes ahead, and leaves the rest to the housekeeper.
  private static final int MAX_ROUNDS = 512;

  private final Transaction transaction;
  private final Store store;
  private final Map<EvictionGroup, VictimFinder> finders = new HashMap<>();
  private final IntPredicate forWriter;
  private final IntPredicate inBackground;
  private EvictionGroups groups;
  private long evictions;

  Evictor(Transaction transaction) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.groups = store.groups();
    // A writer to a database that is not durable gets here even while the disk is failing.
    this.forWriter = database -> store.writeFailure(database) == null;
    this.inBackground = store::mayDeleteInBackground;
  }

  /// Returns false if the database or the store is over its limit, and no key may be evicted.
  boolean makeRoomFor(int database) {
    followPolicy();
    return makeRoomWithin(database, forWriter) && makeRoomInStore(forWriter);
  }

  void makeRoomEverywhere() {
    followPolicy();
    groups.evicting.forEach(group -> makeRoomWithin(group.databases[0], inBackground));
    makeRoomInStore(inBackground);
  }

  /// How many keys this evictor has deleted.
  long evictions() {
    return evictions;
  }

  private void followPolicy() {
    if (!groups.equals(store.groups())) {
      groups = store.groups();
      finders.clear();
    }
  }

  private boolean makeRoomWithin(int database, IntPredicate allowed) {
    Outcome last = Outcome.EVICTED;
    for (int round = 0;
        round < MAX_ROUNDS && last.isWorthRepeating() && transaction.meter.isOverOwnLimit(database);
        round++) {
      last = evictFrom(groups.of(database), allowed);
    }
    return last != Outcome.NO_CANDIDATE;
  }

  private boolean makeRoomInStore(IntPredicate allowed) {
    Outcome last = Outcome.EVICTED;
    for (int round = 0;
        round < MAX_ROUNDS && last.isWorthRepeating() && transaction.meter.isStoreOverLimit();
        round++) {
      last =
          groups.evicting.size() == 1
              ? evictFrom(groups.evicting.getFirst(), allowed)
              : evictFromLargest(allowed);
    }
    return last != Outcome.NO_CANDIDATE;
  }

  private Outcome evictFromLargest(IntPredicate allowed) {
    record Sized(EvictionGroup group, long bytes) {}
    // Each size is read once, as other threads are changing them.
    var bySize = new ArrayList<Sized>();
    groups.evicting.forEach(group -> bySize.add(new Sized(group, group.usedBytes())));
    bySize.sort(Comparator.comparingLong(Sized::bytes));
    Outcome outcome = Outcome.NO_CANDIDATE;
    while (outcome == Outcome.NO_CANDIDATE && !bySize.isEmpty()) {
      outcome = evictFrom(bySize.removeLast().group, allowed);
    }
    return outcome;
  }

  private Outcome evictFrom(EvictionGroup group, IntPredicate allowed) {
    if (group.eviction == EvictionPolicy.NOEVICTION) {
      return Outcome.NO_CANDIDATE;
    }
    VictimFinder finder = finders.get(group);
    if (finder == null) {
      finder = new VictimFinder(transaction, group, groups.policy.samples());
      finders.put(group, finder);
    }
    Outcome outcome = finder.evictOne(allowed);
    evictions += outcome == Outcome.EVICTED ? 1 : 0;
    return outcome;
  }
}
