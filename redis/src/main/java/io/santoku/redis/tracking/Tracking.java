package io.santoku.redis.tracking;

import io.santoku.engine.KeyChanges;
import io.santoku.engine.KeyListeners;
import io.santoku.engine.effect.Cause;
import io.santoku.network.Network;
import io.santoku.network.Parcel;
import io.santoku.redis.protocol.ErrorReply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// Tells tracking clients of the keys that each transaction has changed. Thread-safe.
///
/// What it remembers is bounded by a number of keys and by a share of the heap. Beyond either it
/// gives keys up, and tells their readers as if they had changed.
public final class Tracking implements KeyListeners.Listener {
  public static final int MAX_PREFIX_BYTES = 1 << 10;

  private static final int MAX_PREFIXES = 1 << 16;

  /// More than a read adds, so the table shrinks to its limit, yet no read waits long.
  private static final int KEYS_GIVEN_UP_PER_READ = 4;

  private record Prefix(String text, Tracker tracker) {}

  /// Of each store. Under the lock, as is joining and leaving.
  private final List<KeyListeners> stores = new ArrayList<>();

  private final Network network;
  private final LongFunction<Tracker.@Nullable Audience> audiences;
  private final TrackedKeys keys = new TrackedKeys();
  private final Set<Tracker> trackers = ConcurrentHashMap.newKeySet();
  private final Set<Prefix> prefixes = ConcurrentHashMap.newKeySet();
  private final long maxHeapBytes = Runtime.getRuntime().maxMemory() / 4;
  private volatile long maxKeys = Long.MAX_VALUE;

  /// `audiences` finds a client by its id.
  public Tracking(Network network, LongFunction<Tracker.@Nullable Audience> audiences) {

    this.network = network;
    this.audiences = audiences;
  }

  public synchronized void listenTo(KeyListeners store) {
    stores.add(store);
    store.add(this);
    store.addInterestInAll(trackers.size());
  }

  /// Zero for no limit.
  public void setMaxKeys(long limit) {
    maxKeys = limit == 0 ? Long.MAX_VALUE : limit;
    giveUpExcess(Integer.MAX_VALUE);
  }

  public int clientCount() {
    return trackers.size();
  }

  public int keyCount() {
    return keys.keyCount();
  }

  public long itemCount() {
    return keys.readerCount();
  }

  public long prefixCount() {
    return prefixes.stream().map(Prefix::text).distinct().count();
  }

  @Override
  public void committed(KeyChanges changes) {
    if (trackers.isEmpty() && keys.keyCount() == 0) {
      return;
    }
    Parcel.Source source = network.parcelsAt(changes.position());
    var broadcasts = new LinkedHashMap<Prefix, Set<String>>();
    boolean changedDatabase = false;
    while (changes.next()) {
      if (changes.kind() != KeyChanges.Kind.KEY) {
        changedDatabase = true;
      } else if (changes.cause() != Cause.NEW && !changes.isBookkeeping()) {
        changed(changes.key().toString(), authorOf(changes), source, broadcasts);
      }
    }
    broadcasts.forEach((prefix, changed) -> prefix.tracker.invalidate(changed, source));
    if (changedDatabase) {
      keys.clear();
      trackers.forEach(tracker -> tracker.invalidate(List.of(), source));
    }
  }

  Tracker.@Nullable Audience audience(long id) {
    return audiences.apply(id);
  }

  synchronized void join(Tracker tracker) {
    trackers.add(tracker);
    stores.forEach(store -> store.addInterestInAll(1));
  }

  synchronized void leave(Tracker tracker, List<String> itsPrefixes) {
    itsPrefixes.forEach(text -> prefixes.remove(new Prefix(text, tracker)));
    trackers.remove(tracker);
    stores.forEach(store -> store.addInterestInAll(-1));
  }

  void addPrefixes(List<String> added, Tracker tracker) {
    if (prefixes.size() + added.size() > MAX_PREFIXES) {
      throw new ErrorReply("ERR clients can track at most " + MAX_PREFIXES + " prefixes");
    }
    added.forEach(text -> prefixes.add(new Prefix(text, tracker)));
  }

  void remember(String key, Tracker reader) {
    keys.add(key, reader);
    giveUpExcess(KEYS_GIVEN_UP_PER_READ);
  }

  /// Expiry and eviction are nobody's doing, whoever's command sets them off.
  private static @Nullable Object authorOf(KeyChanges change) {
    return switch (change.cause()) {
      case EXPIRED, EVICTED, HEXPIRED -> null;
      default -> change.author();
    };
  }

  private void changed(
      String key,
      @Nullable Object author,
      Parcel.Source source,
      Map<Prefix, Set<String>> broadcasts) {
    tellReaders(key, author, source);
    for (Prefix prefix : prefixes) {
      if (key.startsWith(prefix.text) && !prefix.tracker.skipsWritesOf(author)) {
        broadcasts.computeIfAbsent(prefix, _ -> new TreeSet<>()).add(key);
      }
    }
  }

  private void tellReaders(String key, @Nullable Object author, Parcel.Source source) {
    for (Tracker reader : keys.remove(key)) {
      if (reader.isBroadcast()) {
        continue;
      }
      if (!reader.skipsWritesOf(author)) {
        reader.invalidate(List.of(key), source);
      } else if (reader.commandHasRead()) {
        keys.add(key, reader); // Its transaction may have read the key after writing it.
      }
    }
  }

  private void giveUpExcess(int limit) {
    for (int i = 0;
        i < limit && (keys.keyCount() > maxKeys || keys.heapBytes() > maxHeapBytes);
        i++) {
      String key = keys.anyKey();
      if (key == null) {
        return;
      }
      tellReaders(key, null, network.parcelsAt(0));
    }
  }
}
