package io.santoku.engine.stream;

import io.santoku.engine.CollectionValue;
import io.santoku.engine.Entry;
import io.santoku.engine.StreamItems;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Allocator;

/// A handle on a stream: entries in the order of their IDs, and counters that outlive them. As with
/// a [CollectionValue], it is on a key or on a draft. A search takes logarithmic time.
///
///     counters: | removed | lastId | maxDeletedId | lastSection |
///
/// `removed` is the number of entries ever added less those present, and `lastId` counts only where
/// no entry is later. So [#append] leaves the record alone. It also keeps the key when nothing else
/// does.
///
/// The IDs that it returns are its own variables: they follow the stream, and must not be set.
public final class StreamValue implements AutoCloseable {
  final Sections sections;

  private final StreamItems items;
  private final EntryCursor cursor;
  private final StreamId firstId = new StreamId();
  private final StreamId lastId = new StreamId();
  private final StreamId maxDeletedId = new StreamId();
  private final StreamId found = new StreamId();
  private long length;
  private long removed;
  private long lastSection;

  public StreamValue(Transaction transaction, Allocator allocator) {
    this.items = new StreamItems(transaction);
    this.sections = new Sections(items, allocator);
    this.cursor = new EntryCursor(this);
  }

  /// Throws [WrongTypeException] if the key holds something else.
  public StreamValue open(Entry entry) {
    items.open(entry);
    load();
    return this;
  }

  /// Starts an empty stream that no key holds. Returns what is then to be stored or closed.
  public CollectionValue draft() {
    items.draft();
    load();
    return items;
  }

  public boolean exists() {
    return !items.isEmpty();
  }

  public long length() {
    return length;
  }

  public long entriesAdded() {
    return removed + length;
  }

  /// Zero if there is no entry.
  public StreamId firstId() {
    return firstId;
  }

  /// What a new entry's ID must come after. Its entry may be gone.
  public StreamId lastId() {
    return lastId;
  }

  /// The latest ID that was deleted by name, and not by trimming, or zero.
  public StreamId maxDeletedId() {
    return maxDeletedId;
  }

  public EntryCursor entries() {
    return cursor.open();
  }

  public boolean contains(StreamId id) {
    return items.find(EntryKeys.number(id), EntryKeys.name(id, sections));
  }

  /// How many entries have an earlier ID.
  public long countBefore(StreamId id) {
    items.seek(EntryKeys.number(id), EntryKeys.name(id, sections));
    return items.rank() - rankOf(0);
  }

  /// How many entries have this ID or an earlier one.
  public long countUpTo(StreamId id) {
    if (!id.isBefore(lastId)) {
      return length;
    }
    found.set(id).increment();
    return countBefore(found);
  }

  /// The ID of an existing entry. The result is good until the next call.
  public StreamId idAt(long index) {
    items.seek(rankOf(index));
    return EntryKeys.read(items, found);
  }

  /// Adds an entry, whose ID must be after the [#lastId], and clears the builder. Returns whether
  /// it has the shared names, which then take no room.
  public boolean append(StreamId id, EntryBuilder entry, Cause cause) {
    if (!lastId.isBefore(id)) {
      throw new IllegalArgumentException(id + " is not after " + lastId);
    }
    if (!exists()) {
      saveCounters(cause);
    }
    boolean sharesNames = entry.mayShareNames() && shareNames(entry, cause);
    if (sharesNames) {
      entry.dropNames();
    }
    items.put(EntryKeys.number(id), EntryKeys.name(id, sections), entry.bytes(), cause);
    entry.clear();
    lastId.set(id);
    if (length++ == 0) {
      firstId.set(id);
    }
    return sharesNames;
  }

  /// No entry may be after `last`. It creates the stream if need be.
  public void setCounters(StreamId last, long entriesAdded, StreamId maxDeleted, Cause cause) {
    lastId.set(last);
    removed = entriesAdded - length;
    maxDeletedId.set(maxDeleted);
    saveCounters(cause);
  }

  @Override
  public void close() {
    sections.close();
  }

  long rankOf(long index) {
    return items.size() - length + index;
  }

  /// Returns whether there was such an entry.
  boolean delete(StreamId id) {
    if (!contains(id)) {
      return false;
    }
    if (maxDeletedId.isBefore(id)) {
      maxDeletedId.set(id);
    }
    remove(items.rank() - rankOf(0), 1, Cause.XDEL);
    return true;
  }

  void remove(long index, long count, Cause cause) {
    // The counters first, so that whatever fails, no ID is given out twice.
    removed += count;
    saveCounters(cause);
    items.removeRange(rankOf(index), count, cause);
    length -= count;
    if (length == 0) {
      firstId.set(0, 0);
    } else if (index == 0) {
      firstId.set(idAt(0));
    }
  }

  /// Sets aside sections that have never been used, and returns the first. It creates the stream if
  /// need be.
  long newSections(int count, Cause cause) {
    lastSection += count;
    saveCounters(cause);
    return lastSection - count + 1;
  }

  private void load() {
    removed = 0;
    lastId.set(0, 0);
    maxDeletedId.set(0, 0);
    lastSection = Sections.GROUPS;
    boolean hasEntries = items.seek(-Sections.COUNTERS, sections.empty);
    if (hasEntries && items.number() == -Sections.COUNTERS) {
      VarintReader record = sections.record();
      removed = record.next();
      lastId.set(record.next(), record.next());
      maxDeletedId.set(record.next(), record.next());
      lastSection = record.next();
      hasEntries = items.next();
    }
    length = 0;
    firstId.set(0, 0);
    if (hasEntries) {
      length = items.size() - items.rank();
      EntryKeys.read(items, firstId);
      if (lastId.isBefore(idAt(length - 1))) {
        lastId.set(found);
      }
    }
  }

  private void saveCounters(Cause cause) {
    sections
        .newRecord()
        .with(removed)
        .with(lastId)
        .with(maxDeletedId)
        .with(lastSection)
        .putRecord(Sections.COUNTERS, sections.empty, cause);
  }

  /// Returns whether the shared names are, or have now become, those of this entry.
  private boolean shareNames(EntryBuilder entry, Cause cause) {
    if (sections.find(Sections.FIELD_NAMES, sections.empty)
        && items.value().contentEquals(entry.names())) {
      return true;
    }
    if (length == 0) {
      sections.put(Sections.FIELD_NAMES, sections.empty, entry.names(), cause);
    }
    return length == 0;
  }
}
