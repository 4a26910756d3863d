package io.santoku.engine.space;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A walk over a range of a [ByteTree], in either direction. It holds nothing of the store: it
/// remembers the last key that it reached, and can go on from wherever that would be.
final class TreeWalk {
  private final HeldKey last = new HeldKey();
  private EncodedRange range = EncodedRange.ALL;
  private boolean isDescending;
  private boolean hasBegun;

  /// The bound that it is heading for, if any, and that key's number in the tree.
  private byte @Nullable [] end;

  private long endNumber;

  TreeWalk start(EncodedRange range, boolean isDescending) {
    this.range = range;
    this.isDescending = isDescending;
    this.hasBegun = false;
    this.end = !isDescending ? range.to() : range.from().length == 0 ? null : range.from();
    return this;
  }

  /// Moves the handle to the next key, if there is one. `isUndisturbed` says that the handle is
  /// still where the last step left it.
  boolean next(ByteTree tree, boolean isUndisturbed) {
    boolean hasMoved = !isUndisturbed ? resume(tree) : isDescending ? tree.previous() : tree.next();
    if (!hasMoved || (end != null && (tree.compareTo(endNumber, end) < 0) == isDescending)) {
      return false;
    }
    tree.copyKeyTo(last);
    hasBegun = true;
    return true;
  }

  /// The last key reached, or null before the first.
  byte @Nullable [] lastKey() {
    return hasBegun ? last.key() : null;
  }

  /// Has the next step, which must not be taken as undisturbed, go on from this key. Null is the
  /// start.
  void continueAfter(byte @Nullable [] key) {
    hasBegun = key != null;
    if (key != null) {
      last.set(key);
    }
  }

  /// Passes over up to this many keys at the start, in logarithmic time. Returns how many.
  long skip(ByteTree tree, long count) {
    long first = range.firstRank(tree);
    long past = range.endRank(tree);
    long skipped = Math.clamp(past - first, 0, count);
    if (skipped > 0) {
      tree.seek(isDescending ? past - skipped : first + skipped - 1);
      continueAfter(tree.key());
    }
    return skipped;
  }

  private boolean resume(ByteTree tree) {
    if (end != null) {
      endNumber = tree.numberOf(end);
    }
    byte[] reached = lastKey();
    if (!isDescending) {
      return tree.seek(reached == null ? range.from() : Arrays.copyOf(reached, reached.length + 1));
    }
    byte[] above = reached == null ? range.to() : reached;
    if (above == null || !tree.seek(above)) {
      tree.seek(tree.size());
    }
    return tree.previous();
  }
}
