package io.santoku.engine;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.ItemForm;
import io.santoku.engine.item.Items;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;

/// One thread's way to make and dispose of whole paged collections that no key holds.
final class PagedValues {
  /// A larger collection is freed in the background, so that deleting it stalls nobody.
  private static final int MAX_BYTES_FREED_AT_ONCE = 8 << 10;

  private final Transaction transaction;
  private final Store store;
  private final PagedItems original;
  private final PagedItems copy;
  private final PagedItems doomed;

  PagedValues(Transaction transaction) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.original = transaction.newPagedItems();
    this.copy = transaction.newPagedItems();
    this.doomed = transaction.newPagedItems();
  }

  /// Returns the root of the copy.
  long copyOf(long root) {
    return copyOf(original.wrap(root), original.type());
  }

  long copyOf(ItemForm items, ValueType type) {
    long root = copy.create(type).root();
    try {
      for (long slot = items.first(); slot != 0; slot = items.next()) {
        add(slot);
      }
    } catch (MemoryExhaustedException full) {
      dispose(root);
      throw full;
    }
    return root;
  }

  /// From a run of items that is known to be sound.
  long copyOf(Slice items, ValueType type) {
    long root = copy.create(type).root();
    long end = items.address() + items.length();
    try {
      if (type == ValueType.STREAM && Items.areAscending(items.address(), end)) {
        for (long item = items.address(); item < end; item = copy.appendSome(item, end)) {
          store.garbage.helpRelease(transaction);
        }
      } else {
        for (long item = items.address(); item < end; item += Items.size(item)) {
          add(item);
        }
      }
    } catch (MemoryExhaustedException full) {
      dispose(root);
      throw full;
    }
    return root;
  }

  void dispose(long root) {
    Capture capture = store.capture;
    if (capture != null && capture.keepsCollection(root)) {
      return;
    }
    if (PagedItems.bytes(root) > MAX_BYTES_FREED_AT_ONCE) {
      store.garbage.addCollection(root);
    } else {
      while (destroySome(root)) {}
    }
  }

  boolean destroySome(long root) {
    return doomed.wrap(root).destroySome();
  }

  private void add(long slot) {
    store.garbage.helpRelease(transaction);
    copy.add(slot);
  }
}
