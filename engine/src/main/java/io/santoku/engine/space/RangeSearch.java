package io.santoku.engine.space;

import io.santoku.engine.tuple.MessageReader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A walk over a range of an ordered index, in either direction. It remembers the last key that it
/// gave, and goes on from wherever that would be.
final class RangeSearch implements IndexMethod.Search {
  private final boolean isDescending;
  private final boolean isPrimary;
  private final boolean isExact;

  /// The range takes in `from` but not `to`, which is null for no bound.
  private final byte[] from;

  private final byte @Nullable [] to;
  private byte @Nullable [] last;
  private boolean isOver;

  /// `isExact` says that the prefix is a whole key, and the only one wanted.
  RangeSearch(IteratorType iterator, byte[] prefix, boolean isPrimary, boolean isExact) {
    this.isDescending = iterator.isDescending();
    this.isPrimary = isPrimary;
    this.isExact = isExact;
    boolean isWhole = prefix.length == 0;
    this.from =
        switch (iterator) {
          case LT, LE -> ByteTree.NOTHING;
          case GT -> isWhole ? prefix : KeyEncoding.after(prefix);
          default -> prefix;
        };
    this.to =
        isWhole || isExact
            ? null
            : switch (iterator) {
              case EQ, REQ, LE -> KeyEncoding.after(prefix);
              case LT -> prefix;
              default -> null;
            };
  }

  @Override
  public byte @Nullable [] next(ByteTree tree, boolean isUndisturbed) {
    if (isOver) {
      return null;
    }
    isOver = true;
    if (isExact) {
      return tree.get(from);
    }
    if (!(isUndisturbed ? step(tree) : resume(tree))) {
      return null;
    }
    byte[] key = tree.key();
    if (isDescending
        ? Arrays.compareUnsigned(key, from) < 0
        : to != null && Arrays.compareUnsigned(key, to) >= 0) {
      return null;
    }
    isOver = false;
    last = key;
    return isPrimary
        ? tree.value()
        : Arrays.copyOfRange(
            key, key.length - (int) new MessageReader(tree.value()).readInteger(), key.length);
  }

  /// In logarithmic time, since the tree knows ranks.
  @Override
  public long skip(ByteTree tree, long count) {
    if (isExact) {
      return count > 0 && next(tree, false) != null ? 1 : 0;
    }
    long first = tree.rankOf(from);
    long end = to == null ? tree.size() : tree.rankOf(to);
    long skipped = Math.min(count, end - first);
    if (skipped > 0) {
      tree.seek(isDescending ? end - skipped : first + skipped - 1);
      last = tree.key();
    }
    return skipped;
  }

  private boolean step(ByteTree tree) {
    return isDescending ? tree.previous() : tree.next();
  }

  private boolean resume(ByteTree tree) {
    if (!isDescending) {
      return tree.seek(last == null ? from : Arrays.copyOf(last, last.length + 1));
    }
    byte[] above = last == null ? to : last;
    tree.seek(above == null ? tree.size() : tree.rankOf(above));
    return tree.previous();
  }
}
