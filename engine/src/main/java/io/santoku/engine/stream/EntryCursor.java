package io.santoku.engine.stream;

import io.santoku.engine.StreamItems;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Slice;

/// Reads a stream's entries. Every move returns whether there is such an entry.
///
/// It is good until the stream changes. Its position is lost to any other search of the stream.
public final class EntryCursor {
  private final StreamValue stream;
  private final Sections sections;
  private final StreamItems items;
  private final StreamId id = new StreamId();
  private final Slice sharedNames = new Slice();
  private final Slice part = new Slice();
  private final VarintReader shared = new VarintReader();
  private final VarintReader own = new VarintReader();
  private VarintReader names = own;

  EntryCursor(StreamValue stream) {
    this.stream = stream;
    this.sections = stream.sections;
    this.items = sections.items;
  }

  public boolean find(StreamId wanted) {
    return stream.contains(wanted);
  }

  /// The oldest entry has the index zero.
  public boolean seek(long index) {
    return index >= 0 && index < stream.length() && items.seek(stream.rankOf(index));
  }

  public boolean next() {
    return items.next();
  }

  public boolean previous() {
    return items.previous() && items.number() >= 0;
  }

  /// The result is good until the next call.
  public StreamId id() {
    return EntryKeys.read(items, id);
  }

  /// What the entry's fields take in memory.
  public int storedBytes() {
    return items.value().length();
  }

  /// Returns the number of fields, for each of which [#nextName] and [#nextValue] may be called.
  public long openFields() {
    Slice value = items.value();
    own.wrap(value.address(), value.length());
    long fields = own.next();
    if (fields != EntryBuilder.HAS_SHARED_NAMES) {
      names = own;
      return fields;
    }
    names = shared;
    shared.wrap(sharedNames.address(), sharedNames.length());
    return shared.next();
  }

  /// After [#openFields]: whether its names are those that the stream's entries share.
  public boolean hasSharedNames() {
    return names != own;
  }

  /// The view, like that of [#nextValue], is good until the next call of either.
  public Slice nextName() {
    return nextPart(names);
  }

  public Slice nextValue() {
    return nextPart(own);
  }

  EntryCursor open() {
    Slice found =
        sections.find(Sections.FIELD_NAMES, sections.empty) ? items.value() : sections.empty;
    sharedNames.wrap(found.address(), found.length());
    return this;
  }

  private Slice nextPart(VarintReader reader) {
    int length = reader.nextInt();
    return part.wrap(reader.skip(length), length);
  }
}
