package io.santoku.redis.command;

/// How a client has reached the door.
public enum Origin {
  /// Through the Redis port.
  DIRECT,
  /// Through a cluster's router port, where it must see one standalone server.
  ROUTED,
  /// It stands in, on a shard's leader, for a client of any node.
  FORWARDED
}
