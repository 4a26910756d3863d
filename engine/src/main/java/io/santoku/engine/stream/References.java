package io.santoku.engine.stream;

/// What the removal of an entry does about the groups that still need it.
public enum References {
  /// It stays pending where it was.
  KEEP,
  /// It ceases to be pending.
  DELETE,
  /// It is removed only once every group has read and acknowledged it.
  RESPECT
}
