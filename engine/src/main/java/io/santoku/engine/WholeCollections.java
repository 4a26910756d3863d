package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.item.Encodings;
import io.santoku.engine.item.ItemForm;
import io.santoku.engine.item.Items;
import io.santoku.engine.item.PackedItems;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import org.jspecify.annotations.Nullable;

/// Replaces whatever a key holds with a whole collection, in one change and one effect.
final class WholeCollections {
  private WholeCollections() {}

  /// From a run of items, which are checked, as they may have come from a file. With none, the key
  /// holds an empty collection for a snapshot's later effects to fill.
  static void put(
      Transaction transaction,
      Entry target,
      ValueType type,
      Slice items,
      long deadline,
      Cause cause) {
    int header = packedHeader(items, type, transaction.store().encodings());
    Effects effects = target.prepareChange(items.length());
    if (header == 0) {
      target.installPaged(type, transaction.pagedValues.copyOf(items, type), deadline);
    } else {
      long created = target.create(type, 0, PackedItems.HEADER_BYTES + items.length(), deadline);
      Memory.putShort(Records.value(created), header);
      Memory.copy(
          items.address(), Records.value(created) + PackedItems.HEADER_BYTES, items.length());
      target.install(created, false, false);
    }
    finish(effects, target, items, cause);
  }

  /// From a paged collection that no key holds. If that fails, the collection is disposed of.
  static void adopt(
      Transaction transaction, Entry target, PagedItems paged, long deadline, Cause cause) {
    try (var items = new GrowableBuffer(transaction.store().allocator)) {
      Effects effects;
      try {
        effects = target.prepareChange(0);
        if (effects != null) {
          gather(paged, items);
          transaction.recorder.reserve(effects, (long) target.key().length() + items.length());
        }
      } catch (MemoryExhaustedException full) {
        transaction.pagedValues.dispose(paged.root());
        throw full;
      }
      target.installPaged(paged.type(), paged.root(), deadline);
      finish(effects, target, new Slice().wrap(items.address(), items.length()), cause);
    }
  }

  /// Appends every item of a collection to a buffer.
  static void gather(ItemForm form, GrowableBuffer items) {
    for (long slot = form.first(); slot != 0; slot = form.next()) {
      long item = Items.resolve(slot);
      items.append(item, Items.size(item));
    }
  }

  private static void finish(@Nullable Effects effects, Entry target, Slice items, Cause cause) {
    target.keepFieldsDue();
    if (effects != null) {
      effects.putCollection(
          cause, target.databaseNumber(), target.key(), target.type(), items, target.deadline());
    }
  }

  /// Zero if the items cannot be packed.
  private static int packedHeader(Slice items, ValueType type, Encodings encodings) {
    var input = new VarintReader();
    input.wrap(items.address(), items.length());
    int header = 0;
    boolean fits = true;
    while (input.remaining() > 0) {
      long item = Items.read(input);
      fits = fits && PackedItems.accepts(header, item - items.address(), item, type, encodings);
      header = fits ? PackedItems.headerWith(header, item, type) : 0;
    }
    return header;
  }
}
