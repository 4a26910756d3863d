package io.santoku.engine;

/// What a store may do for clients. It concerns the durable databases.
public enum Role {
  /// A server by itself, or a leader.
  PRIMARY,
  /// Its changes come from another node. It refuses writes, and hides expired keys without deleting
  /// them.
  REPLICA,
  /// A replica whose data is being replaced, and which so serves nothing.
  REBUILDING
}
