package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Slice;

/// A reusable handle on one collection, with a position on one of its items.
///
/// It is *opened* on an [Entry], and is then good for as long as that is; a missing key is an empty
/// collection. The key comes with the first item and goes with the last. Two handles must not be on
/// one key while either changes it.
///
/// Or it is on a *draft*: an empty collection that no key holds, to compute a result in. A draft
/// must be [stored][#storeAs] or [closed][#close].
///
/// A change loses the position, and every view taken from it, though such a view may be an argument
/// of that change. Each [Cause] is reported once, however many changes it is given for.
public abstract sealed class CollectionValue implements AutoCloseable
    permits HashValue, SetValue, OrderedValue {
  final ItemEditor editor;
  final Slice nothing = new Slice();

  private final Slice name = new Slice();
  private final Slice value = new Slice();
  private long slot;

  CollectionValue(Transaction transaction, ValueType type) {
    this.editor = new ItemEditor(transaction, type);
  }

  public long size() {
    return editor.form().size();
  }

  public final boolean isEmpty() {
    return size() == 0;
  }

  public final boolean isPacked() {
    return editor.isPacked();
  }

  /// Starts a walk over every item. Like every move, it returns whether there is such an item.
  public boolean first() {
    return moveTo(editor.form().first());
  }

  /// After [#first], or after any seek of an [OrderedValue].
  public boolean next() {
    return moveTo(editor.form().next());
  }

  /// The element, member or field at the position.
  public final Slice name() {
    return Items.name(slot, name);
  }

  /// Removes every item, and so the key, in constant time.
  public final void clear(Cause cause) {
    editor.clear(cause);
  }

  /// Gives one more cause for the changes that were made.
  public final void note(Cause cause) {
    editor.note(cause);
  }

  /// Makes a key hold this draft, whatever it held, or deletes it if the draft is empty.
  public final void storeAs(Entry target, long deadline, Cause cause) {
    editor.storeDraft(target, deadline, cause);
  }

  /// Throws a draft away. A handle on a key need not be closed.
  @Override
  public final void close() {
    editor.close();
  }

  final boolean moveTo(long found) {
    slot = found;
    return found != 0;
  }

  final long slot() {
    return slot;
  }

  final boolean findName(Slice wanted) {
    return moveTo(editor.form().find(Items.NO_NUMBER, wanted.address(), wanted.length()));
  }

  final long scanNames(long cursor, Runnable visitor) {
    return editor
        .form()
        .scan(
            cursor,
            visited -> {
              slot = visited;
              visitor.run();
            });
  }

  final long itemNumber() {
    return Items.number(slot);
  }

  final Slice itemValue() {
    return Items.value(slot, value);
  }
}
