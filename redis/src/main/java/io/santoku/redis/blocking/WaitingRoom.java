package io.santoku.redis.blocking;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.KeyChanges;
import io.santoku.engine.KeyListeners;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/// Every blocked client of a store, in a [Line] for each key. Thread-safe.
///
/// A change to a key makes an [Offer] to its line, whose first client then runs its command again,
/// on its own event loop and under its own locks. So an item is only ever taken by an ordinary
/// transaction, and is not lost if a client leaves. Whoever is answered passes the turn on, and
/// whoever finds nothing ends the offer.
///
/// Three rules make this look as if the writer had served the line itself, as Redis does:
///
/// 1. Other commands stand back from a partition that has an offer, so nobody jumps the line.
/// 2. The writer's next command waits for its offers, and for those that follow from them.
/// 3. A client that is in several lines runs only once it is first in all that have an offer. It
///    can only be waiting for older clients, so the oldest always runs.
public final class WaitingRoom implements KeyListeners.Listener {
  /// About what a place in a line of its own takes on the heap.
  private static final int PLACE_BYTES = 600;

  /// The author of a transaction, as far as this class cares.
  public interface Author {
    Visitor visitor();
  }

  private final KeyListeners listeners;
  private final long maxPlaces = Runtime.getRuntime().maxMemory() / 4 / PLACE_BYTES;

  /// The outer map may be asked without the lock whether it has a key.
  private final Map<Long, Map<Line.Id, Line>> linesByHash = new ConcurrentHashMap<>();

  private final Map<Integer, SequencedSet<Offer>> offersByPartition = new HashMap<>();
  private final AtomicIntegerArray offerCounts = new AtomicIntegerArray(PARTITIONS);
  private volatile boolean hasOffers;
  private long places;

  public WaitingRoom(KeyListeners listeners) {
    this.listeners = listeners;
  }

  public int keyCount() {
    return linesByHash.size();
  }

  /// The keys that some client waits for even if they go.
  public synchronized long countKeysEndingWaits() {
    return linesByHash.values().stream()
        .filter(lines -> lines.keySet().stream().anyMatch(Line.Id::endsWithKey))
        .count();
  }

  /// Blocks until the offers that are now open are over, or have taken too long. It is how a
  /// transaction that does not know its keys stands back.
  public void awaitOffers() {
    if (hasOffers) {
      Offer.awaitAll(openOffers());
    }
  }

  @Override
  public void committed(KeyChanges changes) {
    while (!linesByHash.isEmpty() && changes.next()) {
      if (changes.kind() != KeyChanges.Kind.KEY) {
        linesByHash.keySet().forEach(keyHash -> reconsider(keyHash, changes));
      } else if (linesByHash.containsKey(changes.keyHash())
          && (changes.cause() != Cause.NONE || !changes.isBookkeeping())) {
        reconsider(changes.keyHash(), changes);
      }
    }
  }

  /// Under the locks of the keys, so that no write can slip past.
  synchronized void enter(BlockedClient client, int database, long[] keyHashes) {
    if (places + keyHashes.length > maxPlaces) {
      throw new MemoryExhaustedException("blocked clients may take a quarter of the Java heap");
    }
    KeyWait wait = client.keyWait();
    for (long keyHash : keyHashes) {
      var id = new Line.Id(database, keyHash, wait.type(), wait.endsWithKey(), wait.rivals());
      Line line =
          linesByHash
              .computeIfAbsent(keyHash, _ -> new LinkedHashMap<>(2))
              .computeIfAbsent(id, Line::new);
      if (line.clients.add(client)) {
        client.lines.add(line);
        listeners.addInterest(keyHash, 1);
        places++;
      }
    }
  }

  /// A client has found nothing, under the locks of its keys, and so would those behind it.
  synchronized void foundNothing(BlockedClient client) {
    client.awaitNextTurn();
    client.lines.forEach(this::endOffer);
  }

  synchronized void leave(BlockedClient client) {
    for (Line line : client.lines) {
      boolean wasFirst = line.clients.getFirst().equals(client);
      line.clients.remove(client);
      listeners.addInterest(line.id.keyHash(), -1);
      places--;
      if (line.clients.isEmpty()) {
        endOffer(line);
        linesByHash.computeIfPresent(
            line.id.keyHash(),
            (_, lines) -> {
              lines.remove(line.id);
              return lines.isEmpty() ? null : lines;
            });
      } else if (wasFirst && line.offer != null) {
        line.clients.getFirst().giveTurn();
      }
    }
  }

  /// Any offer in a client's lines, or null.
  synchronized @Nullable Offer offerTo(BlockedClient client) {
    for (Line line : client.lines) {
      if (line.offer != null) {
        return line.offer;
      }
    }
    return null;
  }

  /// An offer that an older client must have first, or null.
  synchronized @Nullable Offer offerAheadOf(BlockedClient client) {
    for (Line line : client.lines) {
      if (line.offer != null
          && !line.offer.over.isDone()
          && !line.clients.getFirst().equals(client)) {
        return line.offer;
      }
    }
    return null;
  }

  boolean hasOffers() {
    return hasOffers;
  }

  /// An offer under one of these locks, or null. Those of spaces have none.
  @Nullable Offer offerIn(LockSet locks) {
    for (int i = 0; i < locks.size(); i++) {
      int lock = locks.get(i);
      Offer offer = lock >= PARTITIONS || offerCounts.get(lock) == 0 ? null : offerIn(lock);
      if (offer != null) {
        return offer;
      }
    }
    return null;
  }

  /// Replaces the offers that are over by their consequences, and returns one that is not, or null.
  synchronized @Nullable Offer firstUnsettled(Deque<Offer> offers) {
    while (!offers.isEmpty() && offers.getFirst().over.isDone()) {
      offers.addAll(offers.removeFirst().consequences);
    }
    return offers.peekFirst();
  }

  private synchronized List<Offer> openOffers() {
    return offersByPartition.values().stream().flatMap(Set::stream).toList();
  }

  private synchronized @Nullable Offer offerIn(int partition) {
    SequencedSet<Offer> offers = offersByPartition.get(partition);
    if (offers != null) {
      for (Offer offer : offers) {
        if (!offer.over.isDone()) {
          return offer;
        }
      }
    }
    return null;
  }

  private synchronized void reconsider(long keyHash, KeyChanges change) {
    Map<Line.Id, Line> lines = linesByHash.get(keyHash);
    if (lines == null) {
      return;
    }
    ValueType held = change.typeOf(change.database(), keyHash);
    for (Line line : lines.values()) {
      if (line.id.database() != change.database()) {
        continue;
      }
      if (!line.wants(held)) {
        endOffer(line);
      } else if (line.offer == null && !isOwnChange(line, change)) {
        credit(makeOffer(line), change);
        line.clients.getFirst().giveTurn();
      }
    }
  }

  /// A command that finds nothing may still write, as when it registers a consumer.
  private static boolean isOwnChange(Line line, KeyChanges change) {
    return change.author() instanceof Author author && author.visitor().isWaitingIn(line);
  }

  private Offer makeOffer(Line line) {
    var offer = new Offer();
    line.offer = offer;
    offersByPartition.computeIfAbsent(line.partition(), _ -> new LinkedHashSet<>(2)).add(offer);
    offerCounts.incrementAndGet(line.partition());
    hasOffers = true;
    return offer;
  }

  private static void credit(Offer offer, KeyChanges change) {
    if (change.author() instanceof Author author) {
      author.visitor().made(offer);
    }
  }

  private void endOffer(Line line) {
    Offer offer = line.offer;
    if (offer != null) {
      line.offer = null;
      offersByPartition.computeIfPresent(
          line.partition(),
          (_, offers) -> {
            offers.remove(offer);
            return offers.isEmpty() ? null : offers;
          });
      offerCounts.decrementAndGet(line.partition());
      hasOffers = !offersByPartition.isEmpty();
      offer.over.complete(null);
    }
  }
}
