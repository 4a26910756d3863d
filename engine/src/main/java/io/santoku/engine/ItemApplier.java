package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.item.ItemForm;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Slice;
import java.util.EnumMap;
import java.util.Map;

/// Applies stored changes to collections. A change that does not fit the key, as after damage was
/// skipped, is made as nearly as it can be.
final class ItemApplier {
  private final Transaction transaction;
  private final Map<ValueType, ItemEditor> editors = new EnumMap<>(ValueType.class);
  private final VarintReader input = new VarintReader();
  private final Slice name = new Slice();
  private final Slice value = new Slice();

  ItemApplier(Transaction transaction) {
    this.transaction = transaction;
  }

  void putCollection(Entry entry, ValueType type, Slice items, long deadline, Cause cause) {
    requireThat(type != ValueType.STRING);
    WholeCollections.put(transaction, entry, type, items, deadline, cause);
  }

  void changeItems(Entry entry, ValueType type, ItemChange change, Slice bytes, Cause cause) {
    requireThat(change.suits(type));
    if (entry.exists() && !entry.holds(type)) {
      entry.delete(Cause.NONE);
    }
    ItemEditor editor = editorFor(type);
    editor.open(entry);
    input.wrap(bytes.address(), bytes.length());
    while (input.remaining() > 0) {
      switch (change) {
        case PUT -> editor.put(readItem(), name, value, cause);
        case REMOVE -> editor.remove(readItem(), name, cause);
        case INSERT -> {
          long rank = readAtMost(editor.form().size());
          readItem();
          editor.insert(rank, name, cause);
        }
        case REMOVE_RANGE -> {
          if (type == ValueType.STREAM) {
            removeBetweenKeys(editor, cause);
          } else {
            long rank = readAtMost(editor.form().size());
            editor.removeRange(rank, readAtMost(editor.form().size() - rank), cause);
          }
        }
      }
    }
  }

  private void removeBetweenKeys(ItemEditor editor, Cause cause) {
    ItemForm form = editor.form();
    form.seek(readItem(), name.address(), name.length());
    long first = form.rank();
    long lastNumber = readItem();
    boolean hasLast = form.find(lastNumber, name.address(), name.length()) != 0;
    form.seek(lastNumber, name.address(), name.length());
    long end = form.rank() + (hasLast ? 1 : 0);
    editor.removeRange(first, Math.max(end - first, 0), cause);
  }

  private ItemEditor editorFor(ValueType type) {
    ItemEditor editor = editors.get(type);
    if (editor == null) {
      editor = new ItemEditor(transaction, type);
      editors.put(type, editor);
    }
    return editor;
  }

  /// Returns its number.
  private long readItem() {
    long item = Items.read(input);
    Items.name(item, name);
    Items.value(item, value);
    return Items.number(item);
  }

  private long readAtMost(long limit) {
    return Math.clamp(input.next(), 0, limit);
  }

  private static void requireThat(boolean suitsType) {
    if (!suitsType) {
      throw new MalformedDataException("an effect does not suit its type of value");
    }
  }
}
