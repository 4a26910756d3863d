package io.santoku.engine.space;

import io.santoku.engine.Partitions;
import io.santoku.engine.Store;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import org.jspecify.annotations.Nullable;

/// The key, in one of the server's own databases, that holds a [ByteTree].
///
///     | 's' | spaceId: u32 | slot: u8 |
///
/// The slot is an index's id, that plus [#REBUILDING], or [#BUILDING].
record TreeName(int database, int spaceId, int slot, long hash) {
  static final int BYTES = 6;

  /// Of what an [IndexBuild] is filling to take the place of index zero.
  static final int REBUILDING = 128;

  /// Of a new index that an [IndexBuild] is filling.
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

  /// The id of the space whose primary index a key holds, or else -1.
  static int ownerOfPrimary(Slice key) {
    return isName(key) && key.byteAt(BYTES - 1) == 0 ? Memory.getInt(key.address() + 1) : -1;
  }

  /// Null if the key, of the system database, is not a tree's.
  static @Nullable TreeName read(Store store, Slice key) {
    return isName(key)
        ? new TreeName(
            Store.SYSTEM_DATABASE,
            Memory.getInt(key.address() + 1),
            key.byteAt(BYTES - 1) & 0xFF,
            store.hash(key.address(), BYTES))
        : null;
  }

  int partition() {
    return Partitions.ofOwner(spaceId);
  }

  /// It is the same for all of a space's trees.
  int lock() {
    return Partitions.lockOf(database, partition());
  }

  void writeTo(long key) {
    write(key, spaceId, slot);
  }

  private static boolean isName(Slice key) {
    return key.length() == BYTES && key.byteAt(0) == Partitions.OWNED_KEY_TAG;
  }

  private static void write(long key, int spaceId, int slot) {
    Memory.putByte(key, Partitions.OWNED_KEY_TAG);
    Memory.putInt(key + 1, spaceId);
    Memory.putByte(key + 1 + Integer.BYTES, slot);
  }
}
