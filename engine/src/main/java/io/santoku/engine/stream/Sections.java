package io.santoku.engine.stream;

import io.santoku.engine.StreamItems;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.effect.Varints;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;

/// Where the parts of a stream lie among its items. This is a stored format.
///
/// Entries have the numbers from zero up, and so come last. All else is in *sections*: the items of
/// section `s` have the number `-s`, and are told apart by their names.
///
/// | Section | Name | Value |
/// |---|---|---|
/// | 1 | Empty | The counters of the [StreamValue] |
/// | 2 | Empty | The field names that entries share: see [EntryBuilder] |
/// | 3 | A group's name | A [ConsumerGroup], with its section `g` |
/// | `g` | A consumer's name | A [StreamConsumer], with its section `c` |
/// | `g + 1` | An ID | A [PendingEntry] of the group |
/// | `c` | Empty | The consumer's name |
/// | `c` | An ID | Empty: the consumer owns that pending entry |
///
/// **Why no counts.** The items are ranked, so the size of a section is a difference of two ranks.
/// Nothing has to be kept in step, and adding an entry writes that entry alone.
///
/// **One position** is shared by all the handles on a stream. Each copies out what it finds.
final class Sections implements AutoCloseable {
  static final long NONE = 0;
  static final long COUNTERS = 1;
  static final long FIELD_NAMES = 2;
  static final long GROUPS = 3;

  final StreamItems items;
  final Slice empty = new Slice();

  private final GrowableBuffer idBuffer;
  private final GrowableBuffer recordBuffer;
  private final Slice idName = new Slice();
  private final Slice recordBytes = new Slice();
  private final VarintReader reader = new VarintReader();

  Sections(StreamItems items, Allocator allocator) {
    this.items = items;
    this.idBuffer = new GrowableBuffer(allocator);
    this.recordBuffer = new GrowableBuffer(allocator);
  }

  /// The view is good until the next call.
  Slice nameOf(StreamId id) {
    idBuffer.truncate(0);
    id.writeTo(idBuffer.extend(StreamId.BYTES));
    return idName.wrap(idBuffer.address(), StreamId.BYTES);
  }

  boolean find(long section, Slice name) {
    return items.find(-section, name);
  }

  /// Goes to the first item of a section whose name is not before this one.
  boolean seek(long section, Slice name) {
    return items.seek(-section, name) && items.number() == -section;
  }

  /// Goes to an item by its index in a section, which is at most the section's size.
  boolean seek(long section, long index) {
    return items.seek(start(section) + index) && items.number() == -section;
  }

  long size(long section) {
    return start(section - 1) - start(section);
  }

  void put(long section, Slice name, Slice value, Cause cause) {
    items.put(-section, name, value, cause);
  }

  void remove(long section, Slice name, Cause cause) {
    items.remove(-section, name, cause);
  }

  void clear(long section, Cause cause) {
    items.removeRange(start(section), size(section), cause);
  }

  /// Starts a *record*: a value that is a run of [Varints], with two for an ID.
  Sections newRecord() {
    recordBuffer.truncate(0);
    return this;
  }

  Sections with(long number) {
    Varints.append(recordBuffer, number);
    return this;
  }

  Sections with(StreamId id) {
    return with(id.millis()).with(id.sequence());
  }

  void putRecord(long section, Slice name, Cause cause) {
    put(section, name, recordBytes.wrap(recordBuffer.address(), recordBuffer.length()), cause);
  }

  /// The record at the position.
  VarintReader record() {
    Slice value = items.value();
    reader.wrap(value.address(), value.length());
    return reader;
  }

  @Override
  public void close() {
    items.close();
    idBuffer.close();
    recordBuffer.close();
  }

  private long start(long section) {
    items.seek(-section, empty);
    return items.rank();
  }
}
