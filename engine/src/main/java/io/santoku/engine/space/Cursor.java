package io.santoku.engine.space;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The results of a search, one at a time. It holds nothing of the store, so it may be kept from
/// one transaction to another, or dropped. It ends if its index is dropped or rebuilt.
public final class Cursor {
  private final int spaceId;
  private final Index index;
  private final IndexMethod.Search search;

  Cursor(Space space, Index index, IteratorType iterator, byte[] key) {
    this.spaceId = space.id();
    this.index = index;
    this.search = index.type().method.search(index, iterator, key);
  }

  public byte @Nullable [] next(Spaces spaces) {
    Space space = spaces.schema().find(spaceId);
    Index current = space == null ? null : space.findIndex(index.id());
    if (space == null || current == null || !current.hasEntriesOf(index)) {
      return null;
    }
    spaces.catchUp(space);
    return next(spaces, space, false);
  }

  /// Hands over tuples until there is none left, or `takesMore` is false. That must not use
  /// `spaces`, under whose schema the search must just have begun. Returns whether it was stopped.
  public boolean feed(Spaces spaces, Predicate<byte[]> takesMore) {
    Space space = spaces.schema().space(spaceId);
    byte[] tuple = next(spaces, space, false);
    while (tuple != null && takesMore.test(tuple)) {
      tuple = next(spaces, space, true);
    }
    return tuple != null;
  }

  /// Where the last tuple lies in the index. Positions sort as unsigned bytes, even those of two
  /// stores with one schema, except that an `RTREE` has none.
  public byte[] position() {
    return search.position();
  }

  /// Before the first tuple: has it go on from the [#position] of a search like this one.
  public void continueAfter(byte[] position) {
    search.continueAfter(position);
  }

  /// Passes over up to this many tuples at the start, and returns how many.
  long skip(Spaces spaces, Space space, long count) {
    if (!space.isView() && spaces.countExpired(space) == 0) {
      return search.skip(treeOf(spaces).open(space.tree(index.id())), count);
    }
    long skipped = 0;
    while (skipped < count && next(spaces, space, false) != null) {
      skipped++;
    }
    return skipped;
  }

  byte @Nullable [] next(Spaces spaces, Space space, boolean isUndisturbed) {
    byte[] tuple = nextOfAll(spaces, space, isUndisturbed && !space.isView());
    for (; tuple != null && space.isOverKeys(); tuple = nextOfAll(spaces, space, true)) {
      byte[] row = spaces.tupleOf(space, tuple);
      if (row != null) {
        return row;
      }
    }
    while (tuple != null && space.isView() && !spaces.access().shows(space, tuple)) {
      tuple = nextOfAll(spaces, space, false);
    }
    return tuple;
  }

  private byte @Nullable [] nextOfAll(Spaces spaces, Space space, boolean isUndisturbed) {
    if (!isUndisturbed) {
      spaces.primaryTree.open(space.tree(0));
      if (!index.isPrimary()) {
        spaces.secondaryTree.open(space.tree(index.id()));
      }
    }
    byte[] found = search.next(treeOf(spaces), isUndisturbed);
    if (index.isPrimary()) {
      return found;
    }
    // A function that is not as deterministic as it claims leaves entries behind.
    while (found != null && !spaces.primaryTree.contains(found)) {
      found = search.next(treeOf(spaces), true);
    }
    return found == null ? null : spaces.primaryTree.value();
  }

  private ByteTree treeOf(Spaces spaces) {
    return index.isPrimary() ? spaces.primaryTree : spaces.secondaryTree;
  }
}
