package io.santoku.network;

/// What the network counts, over all doors.
public enum NetworkCounter {
  CONNECTIONS_ACCEPTED,
  CONNECTIONS_REFUSED,
  REQUESTS,
  ERROR_REPLIES,
  FAILED_LOGINS,
  BYTES_RECEIVED,
  BYTES_SENT,
  DROPPED_FOR_INPUT,
  DROPPED_FOR_OUTPUT
}
