package io.santoku.network;

import org.jspecify.annotations.Nullable;

/// A protocol's state for one connection. Only the connection's event loop calls it.
public interface Session extends AutoCloseable {
  /// Runs a batch of the requests that start at `input`, for as long as the connection [can
  /// run][Connection#canRun], and returns how many bytes it is done with. The rest is offered again
  /// later, perhaps at another address.
  int serve(long input, int length);

  /// Tells the worker's transaction which key to expect, if these bytes start with a request that
  /// names one. It is only a hint, and changes nothing.
  default void expect(long input, int length) {}

  /// Bytes of requests that the session is keeping for later, which count as unprocessed input.
  long queuedBytes();

  /// Whether the client still owes a password. Until it gives one, it may keep little input or
  /// output waiting.
  boolean mustLogIn();

  /// Whether others wait behind its unfinished request, which may then go on even if the client is
  /// not reading its replies.
  default boolean holdsPlaceInLine() {
    return false;
  }

  /// Whether another thread is yet to answer some of its requests, so that it is not idle.
  default boolean owesReplies() {
    return false;
  }

  /// Whether a request has begun on the connection's store, and may yet read or write there.
  default boolean hasRequestUnderWay() {
    return false;
  }

  /// Null unless another door has the controls over this client. Any thread may ask.
  default @Nullable Guest guest() {
    return null;
  }

  @Override
  void close();
}
