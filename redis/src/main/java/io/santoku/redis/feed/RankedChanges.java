package io.santoku.redis.feed;

import io.santoku.engine.Entry;
import io.santoku.engine.ListValue;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.stream.StreamChanges;
import io.santoku.engine.stream.StreamValue;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Writes the commands for a committing transaction's changes to lists and streams.
///
/// Those depend on what the key held, and all that can be seen is what the transaction has left. So
/// a first pass finds each key's last *run* of changes, which nothing after it replaces or moves.
/// From the end of that, its start can be worked out.
final class RankedChanges implements AutoCloseable {
  /// Effects go by their addresses.
  private static final class Run {
    long first;
    long last;
    long growth;
    @Nullable ListCommands list;
    @Nullable StreamChanges stream;
  }

  private final CommandBuffer out;
  private final String marker;
  private final Store store;
  private final Entry entry;
  private final ListValue list;
  private final StreamValue stream;
  private final EffectReader following = new EffectReader();
  private final VarintReader input = new VarintReader();
  private Map<Place, Run> runs = new HashMap<>();

  RankedChanges(CommandBuffer out, String marker, Transaction transaction) {
    this.out = out;
    this.marker = marker;
    this.store = transaction.store();
    this.entry = new Entry(transaction);
    this.list = new ListValue(transaction);
    this.stream = new StreamValue(transaction, store.allocator());
  }

  static boolean include(EffectReader effect) {
    return effect.changesItemsOf(ValueType.LIST) || effect.changesItemsOf(ValueType.STREAM);
  }

  /// The first pass, over all the effects.
  void survey(EffectReader effect) {
    while (effect.next()) {
      if (include(effect) && effect.database() >= 0) {
        extendRun(effect);
      } else if (!runs.isEmpty()) {
        endRuns(effect);
      }
    }
  }

  /// Returns false if there are no commands for the effect, or those so far may be wrong.
  boolean write(EffectReader effect, Place place) {
    Run run = runs.get(place);
    if (run == null || effect.address() < run.first) {
      return false;
    }
    place.findWith(entry);
    boolean isLast = effect.address() == run.last;
    if (effect.changesItemsOf(ValueType.STREAM)) {
      if (run.stream == null) {
        run.stream = new StreamChanges();
      }
      return run.stream.explain(effect, stream.open(entry), isLast, new StreamCommands(out, place));
    }
    list.open(entry);
    if (run.list == null) {
      run.list = new ListCommands(out, marker, place, list.size() - run.growth);
    }
    return run.list.write(effect, isLast ? null : nextOnList(effect), isLast ? list : null);
  }

  /// Whether the commands so far may have passed over what a later change to a stream undoes.
  boolean mayBeAhead(int database, Slice key) {
    Run run = runs.isEmpty() ? null : runs.get(Place.of(database, key, store));
    return run != null && run.stream != null;
  }

  void clear() {
    if (!runs.isEmpty()) {
      runs = new HashMap<>();
    }
  }

  @Override
  public void close() {
    stream.close();
  }

  /// For an effect that is not the last.
  private @Nullable EffectReader nextOnList(EffectReader effect) {
    following.wrap(effect.address() + effect.size(), Integer.MAX_VALUE);
    following.next();
    return following.changesItemsOf(ValueType.LIST)
            && following.database() == effect.database()
            && following.key().contentEquals(effect.key())
        ? following
        : null;
  }

  private void extendRun(EffectReader effect) {
    Run run =
        runs.computeIfAbsent(Place.of(effect.database(), effect.key(), store), _ -> new Run());
    run.first = run.first == 0 ? effect.address() : run.first;
    run.last = effect.address();
    if (effect.changesItemsOf(ValueType.LIST)) {
      run.growth += ListCommands.growthBy(effect, input);
    }
  }

  private void endRuns(EffectReader effect) {
    int database = effect.database();
    int other = effect.kind().hasSecondDatabase() ? (int) effect.number() : database;
    switch (effect.kind()) {
      case PUT_STRING, PUT_COLLECTION, DELETE -> endRun(database, effect.key());
      case COPY -> endRun(other, effect.bytes());
      case MOVE -> {
        endRun(database, effect.key());
        endRun(other, effect.bytes());
      }
      case SWAP, FLUSH ->
          runs.keySet()
              .removeIf(place -> place.database() == database || place.database() == other);
      case WRITE_RANGE, SET_DEADLINE, CHANGE_ITEMS, NOTE -> {}
    }
  }

  private void endRun(int database, Slice key) {
    runs.remove(Place.of(database, key, store));
  }
}
