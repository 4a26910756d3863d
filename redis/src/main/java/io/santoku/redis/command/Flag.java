package io.santoku.redis.command;

/// What kind of command it is, under Redis's names and in Redis's order.
public enum Flag {
  WRITE,
  READONLY,
  /// Refused when memory is full.
  DENYOOM,
  ADMIN,
  PUBSUB,
  NOSCRIPT,
  BLOCKING,
  LOADING,
  STALE,
  SKIP_MONITOR,
  SKIP_SLOWLOG,
  FAST,
  /// Allowed before the client has logged in.
  NO_AUTH,
  NO_MANDATORY_KEYS,
  NO_ASYNC_LOADING,
  NO_MULTI,
  /// The places of its keys depend on the request. This follows from how they are declared.
  MOVABLEKEYS,
  ALLOW_BUSY
}
