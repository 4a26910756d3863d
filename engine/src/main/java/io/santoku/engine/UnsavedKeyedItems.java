package io.santoku.engine;

import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.Items;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.GrowableBuffer;
import java.util.function.LongConsumer;

/// An unsaved hash, set, sorted set or stream.
///
/// The first writer to change an item saves it as it was, and notes its key; the scan passes over
/// the keys so noted. An item may be saved twice, but only with the same contents.
final class UnsavedKeyedItems extends UnsavedCollection {
  /// For an ordered type, the item to go on from.
  private final GrowableBuffer nextKey;

  private long cursor;
  private boolean isSaved;

  /// The root of the keys that have been changed, or zero.
  private long changedKeys;

  UnsavedKeyedItems(Capture.Sink sink, int database, long record, Store store) {
    super(sink, database, record, store);
    this.nextKey = new GrowableBuffer(store.allocator);
  }

  /// Before the item with the key of this one is added, replaced or removed.
  void beforeChange(long item, Transaction writer) {
    if (isSaved) {
      return;
    }
    CaptureScratch scratch = writer.captureScratch;
    if (changedKeys == 0) {
      changedKeys = scratch.changed.create(type == ValueType.STREAM ? type : ValueType.SET).root();
    }
    if (hasChanged(item, scratch)) {
      return;
    }
    long old = scratch.source.wrap(root).findKeyOf(item);
    if (old != 0) {
      GrowableBuffer piece = scratch.items();
      append(old, piece);
      write(ItemChange.PUT, piece, scratch);
    }
    long number = type == ValueType.STREAM ? Items.number(item) : Items.NO_NUMBER;
    scratch.changed.put(appendKey(number, item, scratch.items(), scratch));
  }

  @Override
  boolean savePiece(Transaction holder) {
    if (!isSaved) {
      CaptureScratch scratch = holder.captureScratch;
      scratch.source.wrap(root);
      isSaved = type.isOrdered() ? saveInOrder(scratch) : saveByHash(scratch);
    }
    return !isSaved;
  }

  @Override
  void release(Transaction holder) {
    super.release(holder);
    nextKey.close();
    if (changedKeys != 0) {
      holder.pagedValues.dispose(changedKeys);
    }
  }

  /// In order, the items load several times as fast.
  private boolean saveInOrder(CaptureScratch scratch) {
    PagedItems source = scratch.source;
    GrowableBuffer piece = scratch.items();
    long key = nextKey.address();
    long slot =
        nextKey.length() == 0
            ? source.first()
            : source.seek(Items.number(key), Items.name(key), Items.nameLength(key));
    for (int i = 0; slot != 0 && i < ITEMS_PER_PIECE && piece.length() < BYTES_PER_PIECE; i++) {
      appendUnlessChanged(slot, piece, scratch);
      slot = source.next();
    }
    write(ItemChange.PUT, piece, scratch);
    if (slot != 0) {
      nextKey.truncate(0);
      appendKey(Items.number(slot), slot, nextKey, scratch);
    }
    return slot == 0;
  }

  private boolean saveByHash(CaptureScratch scratch) {
    GrowableBuffer piece = scratch.items();
    LongConsumer visitor = slot -> appendUnlessChanged(slot, piece, scratch);
    long next = cursor;
    int buckets = 0;
    do {
      next = scratch.source.scan(next, visitor);
    } while (next != 0 && ++buckets < ITEMS_PER_PIECE / 8 && piece.length() < BYTES_PER_PIECE);
    write(ItemChange.PUT, piece, scratch);
    cursor = next;
    return next == 0;
  }

  private void appendUnlessChanged(long slot, GrowableBuffer piece, CaptureScratch scratch) {
    if (!hasChanged(slot, scratch)) {
      append(slot, piece);
    }
  }

  private boolean hasChanged(long slot, CaptureScratch scratch) {
    return changedKeys != 0 && scratch.changed.wrap(changedKeys).findKeyOf(slot) != 0;
  }

  private static long appendKey(
      long number, long slot, GrowableBuffer buffer, CaptureScratch scratch) {
    return Items.append(buffer, number, Items.name(slot, scratch.key), scratch.value.wrap(0, 0));
  }
}
