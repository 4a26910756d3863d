package io.santoku.network;

/// The session of a connection with no socket. It stands around a door's, and also takes what the
/// connection sends.
public interface InnerSession extends Session {
  /// The one that [Connection#session] shows. Any thread may ask.
  Session shown();

  /// Replies that are safe. The memory is good only during the call.
  void sent(long address, int length);

  /// A [Loan] has ended, and so many of the bytes that were offered last will not be again.
  void tookBack(int doneBytes);

  /// About ten times a second.
  void tick();
}
