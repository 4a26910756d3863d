package io.santoku.engine.space;

import io.santoku.engine.tuple.Messages;
import java.util.List;
import java.util.Set;

/// The latest [SchemaVersion] that one of a cluster's stores has. It is the first entry of a tree
/// that has the lock of `_schema`, but is no index, so no client can reach it.
///
/// @param isOpen whether the verdict on some version that the store has is still to come
record VersionMark(long number, boolean isOpen, Set<Integer> fenced) {
  private static final int SLOT = 127;
  private static final byte[] KEY = new byte[Long.BYTES];

  static ByteTree treeOf(Spaces spaces) {
    return spaces.primaryTree.open(
        TreeName.of(spaces.catalog.store, false, SystemSpaces.SCHEMA, SLOT));
  }

  static VersionMark read(Spaces spaces) {
    byte[] stored = treeOf(spaces).get(KEY);
    if (stored == null) {
      return new VersionMark(0, false, Set.of());
    }
    Row row = Row.of(stored);
    return new VersionMark(row.integer(0), row.flag(1), Stakes.idsIn(row.list(2)));
  }

  void write(Spaces spaces) {
    treeOf(spaces).put(KEY, Messages.tuple(number, isOpen, List.copyOf(fenced)));
  }
}
