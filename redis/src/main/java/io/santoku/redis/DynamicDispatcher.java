package io.santoku.redis;

import io.santoku.engine.Transaction;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.network.Loan;
import io.santoku.network.Spool;
import io.santoku.network.Workspace;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.protocol.RequestParser;
import java.util.Objects;

/// The [Dispatcher] of the [DynamicLane]. It runs each request in a dynamic transaction of its own.
/// One that must wait or be refused goes back to the client's event loop, which knows how.
final class DynamicDispatcher implements AutoCloseable {
  /// Beyond this, the event loop has a look at whether the client is reading.
  private static final int MAX_REPLY_BYTES_PER_LOAN = 1 << 20;

  private final ServerState server;
  private final Workspace workspace;
  private final Transaction transaction;
  private final Batch batch;
  private final Call call;
  private final Admission admission;
  private final RequestParser parser = new RequestParser();
  private final LockSet firstLocks = new LockSet();

  DynamicDispatcher(ServerState server) {
    this.server = server;
    this.workspace = new Workspace(server.network(), server.store());
    this.transaction = workspace.transaction();
    this.batch = new Batch(server.commands(), workspace, true);
    this.call = new Call(server, workspace);
    this.admission = new Admission(call, false);
  }

  void serve(Client client, Loan loan) {
    int done = 0;
    loan.takeUp(workspace);
    client.reply.setBuffer(loan.replies());
    call.serve(client);
    parser.setLimits(server.host().maxBulkBytes(), !client.mustLogIn());
    try {
      batch.parse(parser, loan.input(), loan.input() + loan.inputLength());
      batch.prefetch(client.database);
      for (int i = 0;
          i < batch.size()
              && (i == 0 || (batch.get(i).isDynamic() && mayGoOn(client, loan)))
              && answer(client, batch.get(i), loan.replies());
          i++) {
        done += batch.get(i).bytes;
      }
    } catch (ProtocolException malformed) {
      // The limits have just been lowered. The event loop will find that too.
    } catch (RuntimeException | Error cause) {
      loan.replies().clear();
      client.connection.killAfter(cause);
    } finally {
      call.meter().stop();
      batch.clear();
      transaction.setAuthor(null);
      transaction.reportMemory();
      loan.replies().setMuted(false);
      client.reply.setBuffer(client.connection.outbox());
      loan.setDoneBytes(done);
    }
  }

  @Override
  public void close() {
    batch.close();
    call.close();
    workspace.close();
  }

  private static boolean mayGoOn(Client client, Loan loan) {
    return !client.connection.hasParcels()
        && loan.replies().length() < MAX_REPLY_BYTES_PER_LOAN
        && !Thread.currentThread().isInterrupted();
  }

  private boolean answer(Client client, Batch.Item item, Spool replies) {
    KnownCommand known = Objects.requireNonNull(item.known);
    if (!admits(client, known, item)) {
      return false;
    }
    server.waitingRoom().awaitOffers();
    call.meter().begin(known, item.bytes);
    begin(client, known.command(), item);
    try {
      if (admission.isPaused(client, known, item.request)
          || (server.store().isLoading()
              && admission.readsReplicatedData(client, known.command()))) {
        return false;
      }
      client.lastCommand = known.command();
      client.beginAnswer();
      call.dynamic().setFoundNoRoom(!admission.hasRoom());
      int replyStart = replies.length();
      try {
        call.run(known, item.request, item.firstKeyHash);
      } catch (MemoryExhaustedException full) {
        if (known.command().locking() == Locking.QUEUED) {
          throw full; // An error from EXEC would claim that nothing has run.
        }
        replies.truncate(replyStart);
        call.fail(known, Call.outOfMemory(full));
      }
      if (call.dynamic().end()) {
        reportRollback(replies, replyStart);
      }
    } finally {
      call.dynamic().end();
      client.connection.commit();
    }
    call.meter().end(known, item.request, true);
    client.answered();
    return true;
  }

  /// A reply that is no error would pass for success.
  private void reportRollback(Spool replies, int replyStart) {
    if (replies.length() > replyStart && Memory.getByte(replies.address() + replyStart) != '-') {
      replies.truncate(replyStart);
      call.refuse(
          new ErrorReply(
              "ERR START TRANSACTION had no COMMIT, so all that followed it has been rolled back"));
    }
  }

  private boolean admits(Client client, KnownCommand known, Batch.Item item) {
    return !client.connection.isFinished()
        && admission.check(client, known, item) == null
        && (!admission.readsReplicatedData(client, known.command())
            || client.connection.isKnownCurrent())
        && !admission.isPaused(client, known, item.request)
        && !admission.isBacklogged(client, known.command())
        && admission.makeRoom(client, known.command()) == null;
  }

  /// It takes at least one lock at once, because a pause or a snapshot begins under every lock.
  private void begin(Client client, Command command, Batch.Item item) {
    firstLocks.clear();
    if (command.locking() == Locking.QUEUED) {
      client.addTransactionLocks(firstLocks);
    } else {
      command.addLocks(item.request, item.firstKeyHash, server.store(), firstLocks);
    }
    if (firstLocks.size() == 0) {
      firstLocks.add(0);
    }
    transaction.beginDynamic(firstLocks);
  }
}
