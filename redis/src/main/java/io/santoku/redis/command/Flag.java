package io.santoku.redis.command;

/// What kind of command it is, under Redis's names and in Redis's order.
public enum Flag {
  WRITE,
  READONLY,
  /// Refused when memory is full.
  DENYOOM,
  ADMIN,
  NOSCRIPT,
  BLOCKING,
  LOADING,
  STALE,
  SKIP_SLOWLOG,
  FAST,
  /// Allowed before the client has logged in.
  NO_AUTH,
  NO_ASYNC_LOADING,
  NO_MULTI,
  ALLOW_BUSY
}
