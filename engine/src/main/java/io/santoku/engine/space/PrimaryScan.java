package io.santoku.engine.space;

import org.jspecify.annotations.Nullable;

/// A [Scan] of a primary index. The tuples lie in its leaves, so it reads nothing ahead.
final class PrimaryScan extends Scan {
  private final TreeReader tuples;

  /// The only key in the range, if it is that narrow.
  private final byte @Nullable [] onlyKey;

  private boolean hasLooked;

  PrimaryScan(Spaces spaces, Space space, Index index, KeyRange range, boolean isDescending) {
    super(spaces, space);
    this.tuples = spaces.readers.take(space.tree(0));
    this.onlyKey = EncodedRange.isOneKey(index, range) ? Keys.ofBound(index, range.low()) : null;
    if (onlyKey == null) {
      tuples.start(EncodedRange.of(index, range), isDescending);
    }
  }

  @Override
  boolean advance() {
    if (onlyKey == null) {
      return tuples.next();
    }
    boolean isFirst = !hasLooked;
    hasLooked = true;
    return isFirst && tuples.find(onlyKey);
  }

  @Override
  byte @Nullable [] tuple() {
    return spaces.tupleAt(space, tuples);
  }

  @Override
  void giveBackReaders() {
    spaces.readers.giveBack(tuples);
  }
}
