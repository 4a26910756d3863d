package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the tuples for many whole keys of a unique index, with the cache misses of each few dozen
/// searches overlapping.
final class BatchLookup {
  /// Their leaves fit in the first level of cache.
  private static final int KEYS_AT_ONCE = 32;

  private BatchLookup() {}

  static List<byte @Nullable []> find(Spaces spaces, Space space, Index index, List<byte[]> keys) {
    EncodedRange.requireOrdered(index);
    if (!index.isUnique()) {
      throw ErrorCode.MORE_THAN_ONE_TUPLE.with();
    }
    var found = new ArrayList<byte @Nullable []>(keys.size());
    TreeReader tuples = spaces.readers.take(space.tree(0));
    for (int from = 0; from < keys.size(); from += KEYS_AT_ONCE) {
      var batch = new ArrayList<byte[]>(KEYS_AT_ONCE);
      for (byte[] key : keys.subList(from, Math.min(from + KEYS_AT_ONCE, keys.size()))) {
        batch.add(
            EncodedRange.isOneKey(index, KeyRange.startingWith(key))
                ? Keys.ofBound(index, key)
                : ByteTree.NOTHING);
      }
      if (!index.isPrimary()) {
        replaceWithPrimaryKeys(spaces, space, index, batch);
      }
      tuples.opened().expect(batch);
      for (byte[] key : batch) {
        byte[] tuple = tuples.find(key) ? spaces.tupleAt(space, tuples) : null;
        boolean isShown = tuple != null && (!space.isView() || spaces.access().shows(space, tuple));
        found.add(isShown ? tuple : null);
      }
    }
    spaces.readers.giveBack(tuples);
    return found;
  }

  /// No tuple has the empty key, which stands for one that is missing.
  private static void replaceWithPrimaryKeys(
      Spaces spaces, Space space, Index index, List<byte[]> keys) {
    TreeReader entries = spaces.readers.take(space.tree(index.id()));
    entries.opened().expect(keys);
    keys.replaceAll(key -> key.length == 0 ? key : primaryKeyOf(entries, key));
    spaces.readers.giveBack(entries);
  }

  private static byte[] primaryKeyOf(TreeReader entries, byte[] key) {
    entries.start(EncodedRange.of(IteratorType.EQ, key), false);
    if (!entries.next()) {
      return ByteTree.NOTHING;
    }
    byte[] entry = entries.key();
    return Arrays.copyOfRange(entry, key.length, entry.length);
  }
}
