package io.santoku.engine.space;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// How one [IndexType] lays tuples out in its [ByteTree], and finds them there. It has no state.
interface IndexMethod {
  /// A tuple on its way into or out of a secondary index.
  ///
  /// @param sources what its keys are made of: the tuple, or each result of the index's function
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  record Indexed(List<byte[]> sources, byte[] primaryKey) {}

  /// Throws unless an index of this type may be defined so.
  void checkDefinition(Index index);

  /// Throws if the tuple does not fit, or would break uniqueness. The caller then undoes the rest.
  void add(ByteTree tree, Index index, Indexed tuple);

  void remove(ByteTree tree, Index index, Indexed tuple);

  /// Throws unless the key, a MessagePack array, and the iterator suit the index.
  Search search(Index index, IteratorType iterator, byte[] key);

  /// How many entries the index has.
  default long size(ByteTree tree) {
    return tree.size();
  }

  /// A search under way, which holds nothing of the store, so that anything may change between
  /// steps.
  interface Search {
    /// The next primary key, or in a primary index the next tuple, or else null. `isUndisturbed`
    /// says that the handle has not been used since the last step.
    byte @Nullable [] next(ByteTree tree, boolean isUndisturbed);

    /// How far it has come, in bytes that sort as the index does. Empty if the index has no order.
    default byte[] position() {
      return ByteTree.NOTHING;
    }

    /// Has a search that has not begun go on from another's [#position].
    default void continueAfter(byte[] position) {}

    /// Passes over up to this many results of a search that has not begun. Returns how many.
    default long skip(ByteTree tree, long count) {
      long skipped = 0;
      while (skipped < count && next(tree, skipped > 0) != null) {
        skipped++;
      }
      return skipped;
    }
  }
}
