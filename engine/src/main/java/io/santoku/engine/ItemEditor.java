package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.effect.Varints;
import io.santoku.engine.item.ItemForm;
import io.santoku.engine.item.Items;
import io.santoku.engine.item.PackedItems;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import java.util.EnumSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Makes every change to a collection of one type, and sees to all that follows from it: the packed
/// or paged form, effects, undo, the count of memory, and a running [Capture].
///
/// It is on a key, or on a *draft*: a collection that no key holds, and that nobody hears of. A key
/// comes with its first item and goes with its last. An argument may be a view of the collection's
/// own bytes. A change that throws [MemoryExhaustedException] has changed nothing.
final class ItemEditor {
  private static final int KEPT_STAGING_BYTES = 16 << 10;
  private static final long BY_KEY = -1;

  private final Transaction transaction;
  private final Store store;
  private final ValueType type;
  private final RecordHome recordHome;
  private final BufferHome draftHome;
  private final PackedItems packed;
  private final PagedItems paged;
  private final GrowableBuffer staging;
  private final Slice staged = new Slice();
  private final Slice nothing = new Slice();
  private final EnumSet<Cause> announced = EnumSet.noneOf(Cause.class);

  /// Null on a draft.
  private @Nullable Entry entry;

  private boolean isPaged;
  private long bytesBefore;

  ItemEditor(Transaction transaction, ValueType type) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.type = type;
    this.recordHome = new RecordHome(type, new Entry(transaction));
    this.draftHome = new BufferHome(store.allocator);
    this.packed = new PackedItems(type, draftHome);
    this.paged = transaction.newPagedItems();
    this.staging = transaction.staging;
  }

  void open(Entry key) {
    close();
    entry = key.expecting(type);
    recordHome.wrap(key);
    packed.wrap(recordHome);
    announced.clear();
    long root = key.root();
    isPaged = root != 0;
    if (isPaged) {
      paged.wrap(root);
    }
  }

  /// Leaves a key as it is, or throws a draft away, and is then on an empty draft.
  void close() {
    if (entry == null) {
      draftHome.close();
      if (isPaged) {
        transaction.pagedValues.dispose(paged.root());
      }
    }
    entry = null;
    isPaged = false;
    packed.wrap(draftHome);
  }

  ItemForm form() {
    return isPaged ? paged : packed;
  }

  boolean isDraft() {
    return entry == null;
  }

  boolean isPacked() {
    return !isPaged;
  }

  /// Returns whether the key was new. A member that is there with this number is left alone.
  boolean put(long number, Slice name, Slice value, Cause cause) {
    long item = stage(BY_KEY, number, name, value);
    long found = form().findKeyOf(item);
    boolean isNew = found == 0;
    boolean hasValues = type != ValueType.SET && type != ValueType.SORTED_SET;
    if (isNew || hasValues || Items.number(found) != number) {
      Effects effects = prepare();
      if (unsaved() instanceof UnsavedKeyedItems unsaved) {
        unsaved.beforeChange(item, transaction);
      }
      store(BY_KEY, item, !isNew);
      if (type == ValueType.HASH && entry != null) {
        entry.keepDue(number);
      }
      emit(effects, ItemChange.PUT, cause);
    }
    return isNew;
  }

  /// Returns whether there was such an item.
  boolean remove(long number, Slice name, Cause cause) {
    if (form().find(number, name.address(), name.length()) == 0) {
      return false;
    }
    if (form().size() == 1) {
      clear(cause);
      return true;
    }
    long key = stage(BY_KEY, number, name, nothing);
    Effects effects = prepare();
    if (unsaved() instanceof UnsavedKeyedItems unsaved) {
      unsaved.beforeChange(key, transaction);
    }
    beginChange();
    try {
      form().removeFound();
    } finally {
      endChange();
    }
    emit(effects, ItemChange.REMOVE, cause);
    return true;
  }

  void insert(long rank, Slice element, Cause cause) {
    Objects.checkIndex(rank, form().size() + 1);
    long item = stage(rank, Items.NO_NUMBER, element, nothing);
    Effects effects = prepare();
    UnsavedList unsaved = saveOfList(rank, 0);
    store(rank, item, false);
    if (unsaved != null) {
      unsaved.shift(rank, 1);
    }
    emit(effects, ItemChange.INSERT, cause);
  }

  void removeRange(long rank, long count, Cause cause) {
    Objects.checkFromIndexSize(rank, count, form().size());
    if (count == form().size()) {
      clear(cause);
    } else if (count > 0) {
      stageRange(rank, count);
      Effects effects = prepare();
      saveOfStream(rank, count);
      UnsavedList unsaved = saveOfList(rank, count);
      beginChange();
      try {
        form().remove(rank, count);
      } finally {
        endChange();
      }
      if (unsaved != null) {
        unsaved.shift(rank + count, -count);
      }
      emit(effects, ItemChange.REMOVE_RANGE, cause);
    }
  }

  void clear(Cause cause) {
    if (entry == null) {
      close();
    } else if (entry.exists()) {
      note(cause);
      entry.delete(Cause.DEL);
      isPaged = false;
    }
  }

  void note(Cause cause) {
    if (entry != null && cause != Cause.NONE && announced.add(cause)) {
      entry.note(cause);
    }
  }

  /// Makes a key hold this draft, which is then empty.
  void storeDraft(Entry target, long deadline, Cause cause) {
    if (entry != null) {
      throw new IllegalStateException("only a draft can be stored");
    }
    if (form().size() == 0) {
      if (target.exists()) {
        target.delete(Cause.DEL);
      }
    } else if (isPaged) {
      isPaged = false; // The root changes hands.
      WholeCollections.adopt(transaction, target, paged, deadline, cause);
    } else {
      staged.wrap(
          draftHome.address() + PackedItems.HEADER_BYTES,
          draftHome.length() - PackedItems.HEADER_BYTES);
      WholeCollections.put(transaction, target, type, staged, deadline, cause);
    }
    close();
  }

  /// Encodes the bytes of the effect, and returns the item among them.
  private long stage(long rank, long number, Slice name, Slice value) {
    staging.clear(KEPT_STAGING_BYTES);
    if (rank != BY_KEY) {
      Varints.append(staging, rank);
    }
    return Items.append(staging, number, name, value);
  }

  private void stageRange(long rank, long count) {
    staging.clear(KEPT_STAGING_BYTES);
    if (type == ValueType.STREAM) {
      stageKey(form().seek(rank));
      stageKey(form().seek(rank + count - 1));
    } else {
      Varints.append(staging, rank);
      Varints.append(staging, count);
    }
  }

  private void stageKey(long slot) {
    Items.append(staging, Items.number(slot), Items.name(slot, staged), nothing);
  }

  private @Nullable Effects prepare() {
    return entry == null ? null : entry.prepareChange(staging.length());
  }

  private void emit(@Nullable Effects effects, ItemChange change, Cause cause) {
    if (effects != null && entry != null) {
      staged.wrap(staging.address(), staging.length());
      effects.changeItems(
          announced.add(cause) ? cause : Cause.NONE,
          entry.databaseNumber(),
          entry.key(),
          type,
          change,
          staged);
    }
    staging.clear(KEPT_STAGING_BYTES);
  }

  private @Nullable UnsavedCollection unsaved() {
    return entry == null ? null : entry.unsavedCollection();
  }

  private @Nullable UnsavedList saveOfList(long rank, long count) {
    if (!(unsaved() instanceof UnsavedList unsaved)) {
      return null;
    }
    unsaved.beforeChange(rank, count, transaction);
    return unsaved;
  }

  private void saveOfStream(long rank, long count) {
    if (unsaved() instanceof UnsavedKeyedItems unsaved) {
      long slot = form().seek(rank);
      for (long left = count; left > 0; left--, slot = form().next()) {
        unsaved.beforeChange(Items.resolve(slot), transaction);
      }
    }
  }

  private void store(long rank, long item, boolean replaces) {
    if (!isPaged && !packed.accepts(item, replaces, store.encodings())) {
      outgrowPacking(rank, item);
      return;
    }
    beginChange();
    try {
      storeIn(form(), rank, item);
    } finally {
      endChange();
    }
  }

  /// The paged form is made whole on the side, so that a failure leaves the packed one as it was.
  private void outgrowPacking(long rank, long item) {
    long root = transaction.pagedValues.copyOf(packed, type);
    try {
      paged.wrap(root);
      if (rank == BY_KEY) {
        paged.findKeyOf(item);
      }
      storeIn(paged, rank, item);
    } catch (MemoryExhaustedException full) {
      transaction.pagedValues.dispose(root);
      throw full;
    }
    if (entry != null) {
      entry.installPaged(type, root, entry.deadline());
    }
    isPaged = true;
  }

  private static void storeIn(ItemForm form, long rank, long item) {
    if (rank == BY_KEY) {
      form.put(item);
    } else {
      form.insert(rank, item);
    }
  }

  /// A packed collection needs none of this, as it changes with its record.
  private void beginChange() {
    if (!isPaged) {
      return;
    }
    store.garbage.helpRelease(transaction);
    bytesBefore = PagedItems.bytes(paged.root());
    UndoLog undoLog = transaction.undoLog();
    if (undoLog != null && entry != null) {
      var change =
          new PageChange(
              transaction, store.database(entry.databaseNumber()), entry.table(), paged.root());
      undoLog.add(change);
      paged.setUndo(change);
    }
  }

  private void endChange() {
    if (isPaged && entry != null) {
      paged.setUndo(null);
      long bytes = PagedItems.bytes(paged.root()) - bytesBefore;
      if (bytes != 0) {
        entry.table().addBytes(bytes);
        transaction.meter.add(store.database(entry.databaseNumber()), bytes);
        transaction.meter.countNewData(entry.databaseNumber(), bytes);
      }
    }
  }
}
