package io.santoku.network;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import org.jspecify.annotations.Nullable;

/// A client handed to another thread, for requests that may take long or wait for locks.
///
/// Until the loan [ends][#end], the event loop leaves the session alone: it runs no request,
/// delivers no parcel, and does not close it even if the client has gone. The borrower reads a copy
/// of the requests, and writes its replies to a [Spool].
public final class Loan {
  private final Connection connection;
  private final GrowableBuffer requests;
  private final Spool replies;

  /// Null until a thread takes the loan up.
  @Nullable Workspace borrower;

  Loan(Connection connection, Allocator allocator, long input, int length) {
    this.connection = connection;
    this.requests = new GrowableBuffer(allocator);
    this.replies = new Spool(allocator);
    requests.append(input, length);
  }

  /// From here on, the connection commits and makes parcels through the caller's workspace.
  public void takeUp(Workspace workspace) {
    borrower = workspace;
  }

  public long input() {
    return requests.address();
  }

  public int inputLength() {
    return requests.length();
  }

  public Spool replies() {
    return replies;
  }

  /// Gives the client back. The session is offered the requests beyond `doneBytes` again. Any
  /// thread may call it, once, and before the network closes.
  public void end(int doneBytes) {
    requests.close();
    connection.takeBack(replies, doneBytes);
  }
}
