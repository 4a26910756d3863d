package io.santoku.memcached.request;

/// How a request that has run turned out.
public enum Outcome {
  DONE,
  MISSING,
  /// The key's presence or absence was not what the operation needs.
  NOT_STORED,
  /// The item has another version.
  CHANGED
}
