package io.santoku.cluster.member;

/// How far a node is with belonging to a set.
public enum Stage {
  /// It is reading its files, and cannot say yet.
  LOADING,
  /// It has neither data nor a set.
  EMPTY,
  /// It has a single server's data, from which it is about to found a set.
  HAS_DATA,
  /// It runs Raft, but has yet to be listed and to catch up.
  JOINING,
  MEMBER,
  REMOVED
}
