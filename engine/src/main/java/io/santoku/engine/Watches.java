package io.santoku.engine;

import io.santoku.engine.Watcher.Watch;
import io.santoku.engine.effect.Cause;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// A store's watched keys.
final class Watches implements KeyListeners.Listener, Mirror {
  private final KeyListeners listeners;
  private final Map<Long, Set<Watch>> byHash = new ConcurrentHashMap<>();

  Watches(KeyListeners listeners) {
    this.listeners = listeners;
  }

  int size() {
    return byHash.size();
  }

  /// Under the lock of the key's partition, so that no write can slip past.
  void add(Watch watch) {
    listeners.addInterest(watch.hash(), 1);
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
    listeners.addInterest(watch.hash(), -1);
  }

  @Override
  public void committed(KeyChanges changes) {
    while (!byHash.isEmpty() && changes.next()) {
      if (changes.kind() != KeyChanges.Kind.KEY) {
        byHash.values().forEach(watches -> mark(watches, changes));
      } else if (!changes.isBookkeeping()) {
        mark(byHash.getOrDefault(changes.keyHash(), Set.of()), changes);
      }
    }
  }

  @Override
  public void reloaded(Transaction transaction) {
    byHash.values().forEach(watches -> watches.forEach(watch -> watch.watcher().markChanged()));
  }

  private static void mark(Set<Watch> watches, KeyChanges change) {
    for (Watch watch : watches) {
      if (watch.database() == change.database() && affects(change, watch)) {
        watch.watcher().markChanged();
      }
    }
  }

  private static boolean affects(KeyChanges change, Watch watch) {
    return watch.existed()
        || switch (change.kind()) {
          // A key that had expired before it was watched is deleted by the watching transaction.
          case KEY -> change.cause() != Cause.EXPIRED;
          case SWAP -> change.typeOf(watch.database(), watch.hash()) != null;
          case FLUSH -> false;
        };
  }
}
