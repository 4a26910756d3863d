package io.santoku.network;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A client handed to another thread, for requests that may take long or wait for locks.
///
/// Until the loan [ends][#endAll], the event loop leaves the session alone: it runs no request,
/// delivers no parcel, and does not close it even if the client has gone. The borrower reads a copy
/// of the requests, and writes its replies to a [Spool].
public final class Loan {
  private final Connection connection;
  private final GrowableBuffer requests;
  private final Spool replies;
  private int doneBytes;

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

  /// The session will be offered the requests beyond these bytes again.
  public void setDoneBytes(int doneBytes) {
    this.doneBytes = doneBytes;
  }

  /// Gives clients back, waking each event loop once. Any thread may call it, once for a loan, and
  /// before the network closes.
  public static void endAll(List<Loan> loans) {
    var byWorker = new IdentityHashMap<Worker, List<Loan>>();
    loans.forEach(loan ->
        byWorker.computeIfAbsent(loan.connection.worker(), _ -> new ArrayList<>()).add(loan));
    for (List<Loan> ofOneLoop : byWorker.values()) {
      ofOneLoop.getFirst().connection.execute(() -> ofOneLoop.forEach(Loan::end));
    }
  }

  private void end() {
    requests.close();
    connection.takeBack(replies, doneBytes);
  }
}
