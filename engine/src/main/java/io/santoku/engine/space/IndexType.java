package io.santoku.engine.space;

/// The kinds of index.
public enum IndexType {
  TREE(new OrderedMethod()),
  HASH(new OrderedMethod()),
  BITSET(new BitsetMethod()),
  RTREE(new RtreeMethod());

  @SuppressWarnings("ImmutableEnumChecker") // A method has no state.
  final IndexMethod method;

  IndexType(IndexMethod method) {
    this.method = method;
  }
}
