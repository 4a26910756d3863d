package io.santoku.engine.item;

/// The layout of the block that a paged collection starts from, as offsets.
final class Root {
  static final int SIZE = 64;

  /// i64: the memory of the whole collection.
  static final int BYTES = 0;

  /// i64: the items in the [HashTable].
  static final int HASHED_COUNT = 8;

  /// i64, i32, i32 and i32: see [BucketDirectory].
  static final int SEGMENTS = 16;

  static final int BUCKET_COUNT = 24;
  static final int CELL_COUNT = 28;
  static final int SEGMENT_CAPACITY = 32;

  /// i32: makes the order of this collection's buckets its own.
  static final int SALT = 36;

  /// i64: the items in the [RankedTree].
  static final int RANKED_COUNT = 40;

  /// i64: the tree's top node, or zero.
  static final int TOP = 48;

  /// i32: the levels of branches above the leaves.
  static final int HEIGHT = 56;

  /// i32: a [ValueType]'s code.
  static final int TYPE = 60;

  private Root() {}
}
