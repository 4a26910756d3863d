package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/// Brings a space's data into line with its new definition, at once, in an undoable transaction.
/// [IndexBuild] is the way for a space that is large.
final class Conversion {
  private static final int FEW_TUPLES = 1000;

  private final Spaces spaces;
  private final Space before;
  private final Space after;

  /// Whether all tuples are known to fit the new format.
  private boolean isChecked;

  Conversion(Spaces spaces, Space before, Space after) {
    this.spaces = spaces;
    this.before = before;
    this.after = after;
  }

  void run() {
    if (before.isTemporary() != after.isTemporary()
        && spaces.primaryTree.open(before.tree(0)).size() > 0) {
      throw ErrorCode.ALTER_SPACE.with(
          before.name(), "can not switch temporary flag on a non-empty space");
    }
    isChecked = after.format().acceptsAllOf(before.format());
    if (spaces.defersLongConversions) {
      deferIfLong();
    }
    clearDropped(spaces, before, after);
    rebuild(index -> index.isNewTo(before));
    if (!isChecked) {
      forEachTuple((_, _) -> {});
    }
  }

  static void clearDropped(Spaces spaces, Space before, Space after) {
    for (Index index : before.indexes()) {
      if (after.findIndex(index.id()) == null) {
        spaces.primaryTree.open(before.tree(index.id())).clear();
      }
    }
  }

  /// Returns the key.
  static byte[] insertByNewKey(Spaces spaces, Index primary, TreeName tree, byte[] tuple) {
    byte[] key = Keys.ofTuple(primary, tuple);
    if (spaces.secondaryTree.open(tree).contains(key)) {
      throw ErrorCode.TUPLE_FOUND.with(primary.name(), primary.spaceName());
    }
    spaces.secondaryTree.put(key, tuple);
    return key;
  }

  /// If the primary index is outdated, so are all the others, which hold its keys.
  void rebuild(Predicate<Index> isOutdated) {
    boolean hasNewPrimaryKeys = false;
    for (Index index : after.indexes()) {
      if (hasNewPrimaryKeys || isOutdated.test(index)) {
        hasNewPrimaryKeys |= index.isPrimary();
        refill(index);
      }
    }
  }

  private void refill(Index index) {
    forEachTuple((primaryKey, tuple) -> {
      if (index.isPrimary()) {
        insertByNewKey(spaces, index, after.building, tuple);
      } else {
        spaces.writer.reindex(index, after.building, primaryKey, null, tuple);
      }
    });
    spaces
        .secondaryTree
        .open(after.building)
        .moveTo(spaces.primaryTree.open(after.tree(index.id())));
  }

  private void deferIfLong() {
    boolean fills = after.indexes().stream().anyMatch(index -> index.isNewTo(before));
    if ((fills || !isChecked)
        && !after.indexes().isEmpty()
        && spaces.primaryTree.open(before.tree(0)).size() > FEW_TUPLES) {
      spaces.deferred = after;
      throw ErrorCode.MULTISTATEMENT_TRANSACTION.with(fills ? "index build" : "space format check");
    }
  }

  /// The action may use the handles. The first pass also checks each tuple.
  private void forEachTuple(BiConsumer<byte[], byte[]> action) {
    ByteTree tuples = spaces.primaryTree;
    for (long rank = 0; tuples.open(after.tree(0)).seek(rank); rank++) {
      byte[] tuple = spaces.tupleOf(before, tuples.value());
      if (tuple == null) {
        continue;
      }
      if (!isChecked) {
        after.format().check(tuple);
      }
      action.accept(tuples.key(), tuple);
    }
    isChecked = true;
  }
}
