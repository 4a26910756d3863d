package io.santoku.network;

/// What the network counts, over all doors.
public enum NetworkCounter {
  CONNECTIONS_ACCEPTED,
  CONNECTIONS_REFUSED,
  REQUESTS,
  /// This and the next are also among the [#REQUESTS].
  MEMCACHED_REQUESTS,
  TARANTOOL_REQUESTS,
  REQUEST_NANOS,
  /// Times that an event loop has read from its ready clients and answered them.
  ROUNDS,
  ROUND_NANOS,
  /// Spent by the event loops on timeouts and other chores.
  TICK_NANOS,
  ERROR_REPLIES,
  FAILED_LOGINS,
  DENIED_COMMANDS,
  DENIED_KEYS,
  DENIED_CHANNELS,
  BYTES_RECEIVED,
  BYTES_SENT,
  DROPPED_FOR_INPUT,
  DROPPED_FOR_OUTPUT
}
