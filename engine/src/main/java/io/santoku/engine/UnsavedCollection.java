package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;

/// A large collection that a [Capture] is saving a piece at a time, while writers go on changing
/// it. A writer first saves what it is about to disturb, so nothing is copied but that.
///
/// It is guarded by [#lock], which follows the collection from key to key. If the collection is
/// deleted, it is kept until it has been saved.
abstract sealed class UnsavedCollection permits UnsavedKeyedItems, UnsavedList {
  static final int ITEMS_PER_PIECE = 512;
  static final int BYTES_PER_PIECE = 64 << 10;

  final long root;
  final ValueType type;
  volatile int lock;
  volatile boolean isDeleted;

  private final Capture.Sink sink;

  /// As at the capture's moment.
  private final int database;

  private final GrowableBuffer key;

  UnsavedCollection(Capture.Sink sink, int database, long record, Store store) {
    this.sink = sink;
    this.database = database;
    this.root = Records.value(record);
    this.type = Records.type(record);
    this.key = new GrowableBuffer(store.allocator);
    key.append(Records.key(record), Records.keyLength(record));
    Slice name = new Slice().wrap(key.address(), key.length());
    this.lock = Partitions.lockOf(database, name, store.hash(name.address(), name.length()));
  }

  /// Returns whether there is more.
  abstract boolean savePiece(Transaction holder);

  final void saveRest(Transaction holder) {
    while (savePiece(holder)) {}
  }

  void release(Transaction holder) {
    key.close();
  }

  final void write(ItemChange change, GrowableBuffer bytes, CaptureScratch scratch) {
    if (bytes.length() == 0) {
      return;
    }
    try {
      scratch.effects.changeItems(
          Cause.NONE,
          database,
          scratch.key.wrap(key.address(), key.length()),
          type,
          change,
          scratch.value.wrap(bytes.address(), bytes.length()));
      sink.write(scratch.effects);
    } finally {
      scratch.effects.clear();
    }
  }

  static void append(long slot, GrowableBuffer piece) {
    long item = Items.resolve(slot);
    piece.append(item, Items.size(item));
  }
}
