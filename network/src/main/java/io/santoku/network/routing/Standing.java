package io.santoku.network.routing;

/// What a node can do with a request for a shard.
public enum Standing {
  /// Run it.
  LEADS,

  /// Keep it for a moment, since the leader is changing. That lasts a few seconds at most.
  CHANGING,

  /// Send it to the leader, or refuse it if none is known. It has a copy, which may serve stale
  /// reads.
  FOLLOWS,

  /// Likewise, but it has no copy that could.
  ABSENT
}
