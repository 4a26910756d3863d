package io.santoku.engine.space;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Finds a tuple by the whole key of a unique index, as a [ReadView] has it.
final class ViewLookup {
  private ViewLookup() {}

  static byte @Nullable [] find(Spaces spaces, Space space, Index index, byte[] key) {
    EncodedRange.requireOrdered(index);
    if (!EncodedRange.isOneKey(index, KeyRange.startingWith(key))) {
      return null;
    }
    byte[] encoded = Keys.ofBound(index, key);
    byte[] primaryKey = index.isPrimary() ? encoded : primaryKeyOf(spaces, space, index, encoded);
    if (primaryKey == null) {
      return null;
    }
    TreeReader tuples = spaces.readers.take(space.tree(0));
    byte[] tuple = tuples.find(primaryKey) ? spaces.tupleAt(space, tuples) : null;
    spaces.readers.giveBack(tuples);
    return tuple != null && (!space.isView() || spaces.access().shows(space, tuple)) ? tuple : null;
  }

  private static byte @Nullable [] primaryKeyOf(
      Spaces spaces, Space space, Index index, byte[] key) {
    TreeReader entries = spaces.readers.take(space.tree(index.id()));
    entries.start(EncodedRange.of(IteratorType.EQ, key), false);
    byte[] entry = entries.next() ? entries.key() : null;
    spaces.readers.giveBack(entries);
    return entry == null ? null : Arrays.copyOfRange(entry, key.length, entry.length);
  }
}
