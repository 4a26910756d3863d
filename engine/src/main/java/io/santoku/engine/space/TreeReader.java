package io.santoku.engine.space;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads one tree at a time through a handle of its own, as the tree is or, with an [Overlay], as
/// it was. Between two calls anything may change, and the transaction may be another.
final class TreeReader {
  final ByteTree tree;

  private final TreeWalk walk = new TreeWalk();
  private TreeName name;
  private @Nullable Overlay overlay;
  private EncodedRange range = EncodedRange.ALL;
  private boolean isDescending;

  /// Whether the handle is where the walk left it, unless the tree has changed.
  private boolean isInPlace;

  /// The overlay's entry that it is on, or null if it is on the handle's.
  private Map.@Nullable Entry<byte[], byte[]> former;

  /// The overlay's next entry in the walk.
  private Map.@Nullable Entry<byte[], byte[]> nextFormer;

  private long nextFormerNumber;

  /// Whether the walk has taken its next step already, and if so whether that found a key.
  private boolean isAhead;

  private boolean hasKeyAhead;

  TreeReader(ByteTree tree, TreeName name) {
    this.tree = tree;
    this.name = name;
  }

  boolean isFor(TreeName wanted) {
    return name.hash() == wanted.hash();
  }

  TreeReader use(TreeName name, @Nullable Overlay overlay) {
    this.name = name;
    this.overlay = overlay;
    this.former = null;
    this.nextFormer = null;
    return this;
  }

  /// Whether what it has read so far is still so.
  boolean isUpToDate() {
    return overlay != null || tree.isOn(name);
  }

  /// Whether what it is on is a value that the tree no longer has.
  boolean isOnFormer() {
    return former != null;
  }

  /// Goes to the key, if it is there.
  boolean find(byte[] key) {
    tree.open(name);
    former = overlay == null ? null : overlay.find(key);
    return former == null ? tree.contains(key) : Overlay.wasPresent(former);
  }

  ByteTree opened() {
    return tree.open(name);
  }

  void start(EncodedRange range, boolean isDescending) {
    this.range = range;
    this.isDescending = isDescending;
    walk.start(range, isDescending);
    continueAfter(null);
  }

  void continueAfter(byte @Nullable [] key) {
    walk.continueAfter(key);
    former = null;
    isInPlace = false;
  }

  /// Goes to the next key of the range. Once it has returned false, it must be started again.
  boolean next() {
    boolean isUndisturbed = isInPlace && tree.isOn(name);
    if (!isUndisturbed) {
      resume();
    }
    boolean mustMerge = nextFormer != null || isAhead;
    return mustMerge ? merge(isUndisturbed) : stepInTree(isUndisturbed);
  }

  byte[] key() {
    return former == null ? tree.key() : former.getKey();
  }

  byte[] value() {
    return former == null ? tree.value() : former.getValue();
  }

  /// The value of a secondary index's entry.
  int primaryKeyLength() {
    return former == null ? tree.valueAsLength() : OrderedMethod.lengthIn(former.getValue());
  }

  private void resume() {
    tree.open(name);
    isInPlace = true;
    isAhead = false;
    if (former != null) {
      walk.continueAfter(former.getKey());
    }
    if (overlay != null && !overlay.isEmpty()) {
      findNextFormer(overlay, walk.lastKey());
    }
  }

  private boolean stepInTree(boolean isUndisturbed) {
    former = null;
    return walk.next(tree, isUndisturbed);
  }

  /// Of two entries with one key, the overlay's wins.
  private boolean merge(boolean isUndisturbed) {
    for (boolean isSteady = isUndisturbed; ; isSteady = true) {
      if (!isAhead) {
        hasKeyAhead = walk.next(tree, isSteady);
      }
      Map.Entry<byte[], byte[]> candidate = nextFormer;
      if (candidate == null || overlay == null) {
        return takeKeyAhead();
      }
      int order = hasKeyAhead ? orderOfKeyAhead(candidate.getKey()) : 1;
      if (order < 0) {
        return takeKeyAhead();
      }
      isAhead = order > 0;
      former = candidate;
      findNextFormer(overlay, candidate.getKey());
      if (Overlay.wasPresent(candidate)) {
        return true;
      }
    }
  }

  private int orderOfKeyAhead(byte[] formerKey) {
    int order = tree.compareTo(nextFormerNumber, formerKey);
    return isDescending ? -order : order;
  }

  private boolean takeKeyAhead() {
    isAhead = false;
    former = null;
    return hasKeyAhead;
  }

  private void findNextFormer(Overlay changes, byte @Nullable [] after) {
    nextFormer = changes.next(range, isDescending, after);
    if (nextFormer != null) {
      nextFormerNumber = tree.numberOf(nextFormer.getKey());
    }
  }
}
