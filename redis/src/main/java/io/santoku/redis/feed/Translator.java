package io.santoku.redis.feed;

import io.santoku.engine.Entry;
import io.santoku.engine.KeyChanges;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.rdb.StoredLibraries;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/// Turns the effects of a committing transaction into commands that leave a replica with the same
/// data. There is one for each [Transaction], and it runs with that one's locks held.
///
/// Where an effect has no commands, its key becomes *stale*: later changes to it are passed over,
/// and at the end it is sent whole. Staleness follows the value through moves, copies and swaps.
final class Translator implements Effects, AutoCloseable {
  private final Transaction transaction;
  private final Store store;
  private final CommandBuffer out;
  private final CommandBuffer messages;
  private final ValueCommands values;
  private final RankedChanges ranked;
  private final Entry entry;
  private final EffectReader effect = new EffectReader();
  private Set<Place> stale = new HashSet<>();

  Translator(Transaction transaction, String marker) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.out = new CommandBuffer(store.allocator());
    this.messages = new CommandBuffer(store.allocator());
    this.values = new ValueCommands(out, transaction);
    this.ranked = new RankedChanges(out, marker, transaction);
    this.entry = new Entry(transaction);
  }

  /// A message of a running transaction follows its writes, unless it is undone.
  void publish(Slice channel, Slice message, boolean isToShard, Backlog backlog) {
    if (transaction.isUndoable()) {
      transaction.whenUndone(messages.undoer());
    }
    messages.begin(CommandBuffer.ANY_DATABASE, isToShard ? "SPUBLISH" : "PUBLISH");
    messages.add(channel).add(message);
    if (transaction.isRunning()) {
      transaction.involveListeners();
    } else {
      backlog.append(messages, 0);
      messages.clear();
    }
  }

  void translate(KeyChanges changes, Backlog backlog) {
    try {
      changes.showTo(effect);
      ranked.survey(effect);
      for (changes.showTo(effect); effect.next(); ) {
        if (isSent(effect.database()) || effect.kind().hasSecondDatabase()) {
          effect.sendTo(this);
        } else if (StoredLibraries.areAt(effect.database(), effect.key())) {
          values.changeLibraries(effect);
        }
      }
      for (Place place : stale) {
        values.rewrite(place.database(), place.key(), place.findWith(entry));
      }
      out.addAll(messages);
      if (out.commands() > 0) {
        backlog.append(out, changes.position());
      }
    } finally {
      clear();
    }
  }

  void clear() {
    out.clear();
    messages.clear();
    ranked.clear();
    if (!stale.isEmpty()) {
      stale = new HashSet<>();
    }
  }

  @Override
  public void putString(
      Cause cause, int database, Slice key, Slice value, long flags, long deadline) {
    forget(database, key);
    values.putString(database, key, value, deadline);
  }

  @Override
  public void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes) {
    if (!isStale(database, key)) {
      values.writeRange(database, key, offset, bytes);
    }
  }

  @Override
  public void putCollection(
      Cause cause, int database, Slice key, ValueType type, Slice items, long deadline) {
    if (type == ValueType.STREAM) {
      stale.add(Place.of(database, key, store));
    } else {
      forget(database, key);
      values.putCollection(database, key, type, items, deadline);
    }
  }

  @Override
  public void changeItems(
      Cause cause, int database, Slice key, ValueType type, ItemChange change, Slice bytes) {
    if (isStale(database, key)) {
      return;
    }
    if (RankedChanges.include(effect)) {
      Place place = Place.of(database, key, store);
      if (!ranked.write(effect, place)) {
        stale.add(place);
      }
    } else if (change == ItemChange.PUT) {
      values.putItems(database, key, type, bytes);
    } else {
      values.removeItems(database, key, type, bytes);
    }
  }

  @Override
  public void note(Cause cause, int database, Slice key) {}

  @Override
  public void setDeadline(Cause cause, int database, Slice key, long deadline) {
    if (!isStale(database, key)) {
      values.setDeadline(database, key, deadline);
    }
  }

  @Override
  public void delete(Cause cause, int database, Slice key) {
    forget(database, key);
    values.delete(database, key);
  }

  @Override
  public void move(int database, Slice key, int targetDatabase, Slice targetKey) {
    if (database == targetDatabase && isThere(database, key)) {
      forget(database, targetKey);
      out.begin(database, "RENAME").add(key).add(targetKey);
    } else if (isThere(database, key) && isSent(targetDatabase) && key.contentEquals(targetKey)) {
      delete(Cause.NONE, targetDatabase, key);
      out.begin(database, "MOVE").add(key).add(targetDatabase);
    } else {
      copy(database, key, targetDatabase, targetKey);
      if (isSent(database)) {
        delete(Cause.NONE, database, key);
      }
    }
  }

  @Override
  public void copy(int database, Slice key, int targetDatabase, Slice targetKey) {
    if (!isSent(targetDatabase)) {
      return;
    }
    if (isThere(database, key) && !ranked.mayBeAhead(database, key)) {
      forget(targetDatabase, targetKey);
      out.begin(database, "COPY").add(key).add(targetKey);
      out.add("DB").add(targetDatabase).add("REPLACE");
    } else {
      stale.add(Place.of(targetDatabase, targetKey, store));
    }
  }

  @Override
  public void swap(int database, int otherDatabase) {
    if (isSent(database)) {
      out.begin(CommandBuffer.ANY_DATABASE, "SWAPDB").add(database).add(otherDatabase);
      stale =
          stale.stream()
              .map(place -> place.swapped(database, otherDatabase))
              .collect(Collectors.toCollection(HashSet::new));
    }
  }

  @Override
  public void flush(int database) {
    out.begin(database, "FLUSHDB").add("ASYNC");
    stale.removeIf(place -> place.database() == database);
  }

  @Override
  public void close() {
    out.close();
    messages.close();
    ranked.close();
  }

  private boolean isSent(int database) {
    return database >= 0 && store.isDurable(database);
  }

  /// Whether the replica has the key as it now is.
  private boolean isThere(int database, Slice key) {
    return isSent(database) && !isStale(database, key);
  }

  private boolean isStale(int database, Slice key) {
    return !stale.isEmpty() && stale.contains(Place.of(database, key, store));
  }

  private void forget(int database, Slice key) {
    if (!stale.isEmpty()) {
      stale.remove(Place.of(database, key, store));
    }
  }
}
