package io.santoku.redis.protocol;

/// The bytes are not a request. There is no telling where the next one starts, so the client is
/// told and then disconnected.
public final class ProtocolException extends Exception {
  private static final long serialVersionUID = 1;

  ProtocolException(String problem) {
    super("ERR Protocol error: " + problem, null, false, false);
  }
}
