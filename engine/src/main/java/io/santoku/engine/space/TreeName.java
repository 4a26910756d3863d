package io.santoku.engine.space;

import io.santoku.engine.Store;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;

/// The key, in one of the server's own databases, that holds a [ByteTree].
///
///     | 's' | spaceId: u32 | slot: u8 |
///
/// The slot is an index's id, or [#BUILDING].
record TreeName(int database, int spaceId, int slot, long hash) {
  static final int BYTES = 6;

  /// Of the index that an [IndexBuild] is filling.
  static final int BUILDING = 255;

  static TreeName of(Store store, boolean isTemporary, int spaceId, int slot) {
    try (var buffer = new GrowableBuffer(store.allocator())) {
      long key = buffer.extend(BYTES);
      write(key, spaceId, slot);
      return new TreeName(
          isTemporary ? Store.TEMPORARY_DATABASE : Store.SYSTEM_DATABASE,
          spaceId,
          slot,
          store.hash(key, BYTES));
    }
  }

  void writeTo(long key) {
    write(key, spaceId, slot);
  }

  private static void write(long key, int spaceId, int slot) {
    Memory.putByte(key, 's');
    Memory.putInt(key + 1, spaceId);
    Memory.putByte(key + 1 + Integer.BYTES, slot);
  }
}
