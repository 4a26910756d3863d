package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;

/// The storage of a stream: values by key, in the order of the keys.
///
/// A key is a signed number and then a name; the more that numbers differ, the faster a search is.
/// Whatever a stream consists of is kept in such items, so that the log, snapshots, undo and
/// copying need know nothing of entries or groups.
public final class StreamItems extends OrderedValue {
  private final Transaction transaction;

  public StreamItems(Transaction transaction) {
    super(transaction, ValueType.STREAM);
    this.transaction = transaction;
  }

  /// Throws [WrongTypeException] if the key holds something else.
  public StreamItems open(Entry entry) {
    editor.open(entry);
    return this;
  }

  public StreamItems draft() {
    close();
    return this;
  }

  /// Goes to the item with this key, or else to where it would be.
  public boolean find(long number, Slice name) {
    return seekKey(number, name) && itemNumber() == number && name().contentEquals(name);
  }

  /// As [#find], but it leaves no position to step from.
  public boolean lookUp(long number, Slice name) {
    return moveTo(editor.form().find(number, name.address(), name.length()));
  }

  /// Goes to the first item whose key is not before this one.
  public boolean seek(long number, Slice name) {
    return seekKey(number, name);
  }

  /// A hint that keys with these numbers are about to be looked for.
  public void expect(long[] numbers) {
    if (editor.form() instanceof PagedItems paged) {
      paged.prefetch(numbers);
    }
  }

  public long number() {
    return itemNumber();
  }

  public Slice value() {
    return itemValue();
  }

  /// Returns whether the key is new.
  public boolean put(long number, Slice name, Slice value, Cause cause) {
    return editor.put(number, name, value, cause);
  }

  /// Makes a key hold a run of [items][io.santoku.engine.item.Items], whatever it held, and opens
  /// it. That is far quicker than putting each, if they are in order.
  public void openAs(Entry entry, Slice items) {
    WholeCollections.put(
        transaction, entry, ValueType.STREAM, items, Records.NO_DEADLINE, Cause.NONE);
    open(entry);
  }

  /// Returns whether it was there.
  public boolean remove(long number, Slice name, Cause cause) {
    return editor.remove(number, name, cause);
  }

  /// Removes items from a rank on, a page at a time and with one short effect.
  public void removeRange(long rank, long count, Cause cause) {
    editor.removeRange(rank, count, cause);
  }
}
