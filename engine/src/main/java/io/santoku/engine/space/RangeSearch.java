package io.santoku.engine.space;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A search of an ordered index for the keys that an iterator picks.
final class RangeSearch implements IndexMethod.Search {
  private final byte[] prefix;
  private final boolean isPrimary;

  /// Null if only one key is wanted.
  private final @Nullable TreeWalk walk;

  private boolean isOver;

  /// `isExact` says that the prefix is a whole key, and the only one wanted.
  RangeSearch(IteratorType iterator, byte[] prefix, boolean isPrimary, boolean isExact) {
    this.prefix = prefix;
    this.isPrimary = isPrimary;
    this.walk =
        isExact
            ? null
            : new TreeWalk().start(EncodedRange.of(iterator, prefix), iterator.isDescending());
  }

  @Override
  public byte @Nullable [] next(ByteTree tree, boolean isUndisturbed) {
    if (isOver) {
      return null;
    }
    isOver = true;
    if (walk == null) {
      return tree.get(prefix);
    }
    if (!walk.next(tree, isUndisturbed)) {
      return null;
    }
    isOver = false;
    if (isPrimary) {
      return tree.value();
    }
    byte[] key = tree.key();
    return Arrays.copyOfRange(key, key.length - tree.valueAsLength(), key.length);
  }

  @Override
  public byte[] position() {
    return walk == null ? prefix : Objects.requireNonNull(walk.lastKey());
  }

  @Override
  public void continueAfter(byte[] position) {
    if (walk == null) {
      isOver = true;
    } else {
      walk.continueAfter(position);
    }
  }

  @Override
  public long skip(ByteTree tree, long count) {
    if (walk == null) {
      return count > 0 && next(tree, false) != null ? 1 : 0;
    }
    return walk.skip(tree, count);
  }
}
