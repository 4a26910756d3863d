package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.PackedItems;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;
import io.santoku.engine.table.Records;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// The contents of some of a store's databases at one moment, given out as effects while writes go
/// on.
///
/// Every record has a mark of one bit. A capture begins by flipping that of each database that it
/// includes, which makes all their records *unsaved* at a stroke. A scan then saves and marks them
/// a few at a time, and a writer that reaches an unsaved record first saves it itself. New records
/// are born marked. So each record is saved once, as it was at the moment, and nothing else is
/// copied.
///
/// A flushed database is kept until the scan is over. A large string is not copied but pinned,
/// which makes writers leave it be, and is given out in pieces afterwards. So is a large
/// collection, as an [UnsavedCollection].
///
/// One thread begins it, steps it and closes it; a store has at most one at a time.
public final class Capture implements AutoCloseable {
  /// Where the effects go. Any thread may call it, with a partition locked.
  public interface Sink {
    void write(EffectBuffer effects);

    /// Whether writers should be held back.
    boolean isBacklogged();
  }

  private static final int RECORDS_PER_STEP = 64;
  private static final int BYTES_PER_WRITE = 64 << 10;
  private static final int PIECE_BYTES = 192 << 10;
  private static final int MAX_COLLECTION_BYTES_AT_ONCE = 16 << 10;

  /// A pinned value, with a copy of its key.
  private record LargeValue(int database, GrowableBuffer key, long value, int length) {}

  private final Transaction transaction;
  private final Store store;
  private final Sink sink;

  /// These two, and [#database], go by [Store#indexOf].
  private final Database[] databases;

  private final long[] keyCounts;
  private final Queue<LargeValue> largeValues = new ConcurrentLinkedQueue<>();
  private final Queue<UnsavedCollection> collections = new ConcurrentLinkedQueue<>();
  private final Map<Long, UnsavedCollection> collectionsByRoot = new ConcurrentHashMap<>();

  private final Queue<Database> flushed = new ConcurrentLinkedQueue<>();

  private final RecordList records = new RecordList();
  private int database;
  private int partition;
  private int cursor;

  /// How much of the first large value has been given out, from its end.
  private int largeBytesDone;

  private boolean discarding;

  private Capture(Transaction transaction, Sink sink) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.sink = sink;
    this.databases = store.allDatabases();
    this.keyCounts =
        Arrays.stream(databases)
            .mapToLong(
                each -> each.capturedNumber == Database.NOT_CAPTURED ? 0 : each.sum(KeyTable::size))
            .toArray();
  }

  /// Captures the databases whose numbers `includes` accepts. The transaction holds every lock, and
  /// the capture goes on to use it for its own steps.
  public static Capture begin(Transaction transaction, IntPredicate includes, Sink sink) {
    Store store = transaction.store();
    if (store.capture != null) {
      throw new IllegalStateException("the store is being captured already");
    }
    if (store.spoiledBy != null) {
      throw new IllegalStateException(store.spoiledBy);
    }
    for (int number = Store.LOWEST_DATABASE; number < store.databaseCount(); number++) {
      store.database(number).capturedNumber =
          includes.test(number) ? number : Database.NOT_CAPTURED;
    }
    var capture = new Capture(transaction, sink);
    for (Database database : capture.databases) {
      database.mark ^= database.capturedNumber != Database.NOT_CAPTURED;
    }
    store.capture = capture;
    return capture;
  }

  /// By database from 0, at the moment. Zero for those that are left out.
  public long[] keyCounts() {
    return Arrays.copyOfRange(keyCounts, Store.indexOf(0), keyCounts.length);
  }

  /// Gives out a little more. Returns false when everything has been.
  public boolean step() {
    LargeValue large = largeValues.peek();
    if (large != null) {
      writePiece(large);
      return true;
    }
    UnsavedCollection collection = collections.peek();
    if (collection != null) {
      savePieceOf(collection);
      return true;
    }
    while (database < databases.length && keyCounts[database] == 0) {
      database++;
    }
    if (database == databases.length) {
      return !largeValues.isEmpty() || !collections.isEmpty();
    }
    transaction.beginOn(Partitions.lockOf(database + Store.LOWEST_DATABASE, partition), false);
    try {
      scan(databases[database].tables[partition]);
    } finally {
      transaction.commit();
    }
    return true;
  }

  /// Ends the capture. If it is unfinished, the rest of the records are marked without being saved.
  @Override
  public void close() {
    discarding = true;
    while (step()) {}
    transaction.beginExclusive();
    store.capture = null;
    flushed.forEach(store.garbage::add);
    transaction.commit();
  }

  boolean isBacklogged() {
    return sink.isBacklogged();
  }

  /// Called before a record changes, under its lock.
  void preserve(Database owner, long record, Transaction writer) {
    if (Records.mark(record) != owner.mark) {
      EffectBuffer effects = writer.captureScratch.effects;
      try {
        describe(owner.capturedNumber, record, effects, writer);
        flush(effects);
      } finally {
        effects.clear();
      }
      Records.setMark(record, owner.mark);
    }
  }

  /// Takes a flushed database, if the scan may need it. Under all its locks.
  boolean keeps(Database emptied) {
    return emptied.capturedNumber != Database.NOT_CAPTURED && flushed.add(emptied);
  }

  @Nullable UnsavedCollection unsavedCollection(long root) {
    return collectionsByRoot.isEmpty() ? null : collectionsByRoot.get(root);
  }

  /// Takes a deleted collection, if it is yet to be saved. It needs no lock.
  boolean keepsCollection(long root) {
    return collectionsByRoot.computeIfPresent(
            root,
            (_, collection) -> {
              collection.isDeleted = true;
              return collection;
            })
        != null;
  }

  private void savePieceOf(UnsavedCollection collection) {
    int locked = collection.lock;
    transaction.beginOn(locked, false);
    try {
      if (collection.lock == locked && (discarding || !collection.savePiece(transaction))) {
        collections.remove();
        collectionsByRoot.remove(collection.root);
        collection.release(transaction);
        if (collection.isDeleted) {
          transaction.pagedValues.dispose(collection.root);
        }
      }
    } finally {
      transaction.commit();
    }
  }

  private void scan(@Nullable KeyTable table) {
    int next = 0;
    records.clear();
    if (table != null) {
      next = cursor;
      do {
        next = table.scan(next, records);
      } while (next != 0 && records.size() < RECORDS_PER_STEP);
    }
    records.prefetchWhole();
    saveRecords();
    cursor = next;
    if (next == 0) {
      partition = (partition + 1) % PartitionLocks.PARTITIONS;
      database += partition == 0 ? 1 : 0;
    }
  }

  private void saveRecords() {
    Database owner = databases[database];
    EffectBuffer effects = transaction.captureScratch.effects;
    try {
      for (int i = 0; i < records.size(); i++) {
        long record = records.get(i);
        if (Records.mark(record) != owner.mark && !discarding) {
          describe(owner.capturedNumber, record, effects, transaction);
        }
        Records.setMark(record, owner.mark);
        if (effects.length() > (i == records.size() - 1 ? 0 : BYTES_PER_WRITE)) {
          sink.write(effects);
          effects.clear();
        }
      }
    } finally {
      effects.clear();
    }
  }

  private void describe(int number, long record, EffectBuffer effects, Transaction holder) {
    Slice key = holder.captureScratch.key.wrap(Records.key(record), Records.keyLength(record));
    if (Records.holds(record, ValueType.STRING)) {
      describeString(number, key, record, effects, holder);
    } else if (Records.isPaged(record)
        && PagedItems.bytes(Records.value(record)) > MAX_COLLECTION_BYTES_AT_ONCE) {
      beginLargeCollection(number, key, record, effects, holder.captureScratch);
    } else {
      effects.putCollection(
          Cause.NONE,
          number,
          key,
          Records.type(record),
          itemsOf(record, holder.captureScratch),
          Records.deadline(record));
    }
  }

  private static Slice itemsOf(long record, CaptureScratch scratch) {
    if (!Records.isPaged(record)) {
      return scratch.value.wrap(
          Records.value(record) + PackedItems.HEADER_BYTES,
          Records.valueLength(record) - PackedItems.HEADER_BYTES);
    }
    GrowableBuffer items = scratch.items();
    WholeCollections.gather(scratch.source.wrap(Records.value(record)), items);
    return scratch.value.wrap(items.address(), items.length());
  }

  /// It starts empty, in a record of its own, which recovery keeps in order with the pieces.
  private void beginLargeCollection(
      int number, Slice key, long record, EffectBuffer effects, CaptureScratch scratch) {
    flush(effects);
    ValueType type = Records.type(record);
    UnsavedCollection collection =
        type == ValueType.LIST
            ? new UnsavedList(
                sink, number, record, store, scratch.source.wrap(Records.value(record)).size())
            : new UnsavedKeyedItems(sink, number, record, store);
    try {
      effects.putCollection(
          Cause.NONE, number, key, type, scratch.value.wrap(0, 0), Records.deadline(record));
      flush(effects);
    } catch (MemoryExhaustedException full) {
      collection.release(transaction);
      throw full;
    }
    collectionsByRoot.put(collection.root, collection);
    collections.add(collection);
  }

  private void flush(EffectBuffer effects) {
    if (effects.length() > 0) {
      sink.write(effects);
      effects.clear();
    }
  }

  private void describeString(
      int number, Slice key, long record, EffectBuffer effects, Transaction holder) {
    int length = Records.valueLength(record);
    boolean isLarge = Allocator.canPin(length);
    Slice value = holder.captureScratch.value.wrap(Records.value(record), isLarge ? 0 : length);
    effects.putString(
        Cause.NONE, number, key, value, Records.flags(record), Records.deadline(record));
    if (isLarge) {
      var keyCopy = new GrowableBuffer(store.allocator);
      keyCopy.append(key.address(), key.length());
      // The key must reach the sink before any piece of its value can.
      try {
        sink.write(effects);
      } catch (MemoryExhaustedException full) {
        keyCopy.close();
        throw full;
      }
      effects.clear();
      store.allocator.pin(value.address());
      largeValues.add(new LargeValue(number, keyCopy, value.address(), length));
    }
  }

  /// The last piece goes first, so that whoever applies them allocates the string only once.
  private void writePiece(LargeValue large) {
    int end = large.length() - largeBytesDone;
    int start = discarding ? 0 : Math.max(end - Math.max(PIECE_BYTES, large.key().length()), 0);
    EffectBuffer effects = transaction.captureScratch.effects;
    try {
      if (!discarding) {
        Slice key =
            transaction.captureScratch.key.wrap(large.key().address(), large.key().length());
        effects.writeRange(
            Cause.NONE,
            large.database(),
            key,
            start,
            transaction.captureScratch.value.wrap(large.value() + start, end - start));
        sink.write(effects);
      }
    } finally {
      effects.clear();
    }
    largeBytesDone += end - start;
    if (start == 0) {
      largeValues.remove();
      largeBytesDone = 0;
      large.key().close();
      store.allocator.unpin(large.value(), large.length());
    }
  }
}
