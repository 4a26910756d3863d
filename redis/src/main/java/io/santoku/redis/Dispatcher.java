package io.santoku.redis;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.Watcher;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.network.Connection;
import io.santoku.network.Worker;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.command.SteppedJob;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.protocol.RequestParser;
import org.jspecify.annotations.Nullable;

/// Takes each request through the checks that all commands share, locks what it names, and runs it.
/// There is one for each event loop.
final class Dispatcher implements Worker.Local {
  private static final System.Logger LOG = System.getLogger(Dispatcher.class.getName());

  private static final long JOB_SLICE_NANOS = 500_000;

  private final ServerState server;
  private final Store store;
  private final Transaction transaction;
  private final Batch batch;
  private final Call call;

  Dispatcher(ServerState server, Worker worker) {
    this.server = server;
    this.store = server.store();
    this.transaction = worker.transaction();
    this.batch = new Batch(server.commands(), worker);
    this.call = new Call(server, worker);
  }

  /// Runs one batch of a client's requests, and returns how many bytes they took.
  int serve(Client client, RequestParser parser, long input, int length) {
    call.serve(client);
    parser.setLimits(server.host().maxBulkBytes(), !client.mustLogIn());
    try {
      batch.parse(parser, input, input + length);
      batch.prefetch(client.database);
      int done = 0;
      for (int i = 0; i < batch.size() && client.connection.canRun(); i++) {
        Batch.Item item = batch.get(i);
        if (item.request.count() > 0 && !dispatch(client, item)) {
          break;
        }
        done += item.bytes;
      }
      return done;
    } catch (ProtocolException malformed) {
      call.refuse(new ErrorReply(String.valueOf(malformed.getMessage())));
      client.connection.closeAfterReplies();
      return length;
    } finally {
      batch.clear();
    }
  }

  void expect(Client client, long input, int length) {
    batch.expectFirst(client.database, input, input + length);
  }

  @Override
  public void close() {
    batch.close();
    call.close();
  }

  /// Returns false if the connection has been parked, and the request must be offered again.
  private boolean dispatch(Client client, Batch.Item item) {
    Command command = item.command;
    if (client.job() != null || client.awaited() != null) {
      return continueJob(client) && continueWait(client);
    }
    client.lastCommand = command;
    if (command == null) {
      refuseUnknown(client, item.request);
      return true;
    }
    ErrorReply refusal = check(client, command, item);
    if (refusal != null) {
      refuse(client, command, refusal);
      return true;
    }
    CommandQueue queue = client.queue();
    if (queue != null && !command.isImmediate()) {
      enqueue(client, queue, command, item);
      return true;
    }
    if (command.locking() == Locking.NONE || command.locking() == Locking.STEPS) {
      call.run(command, item.request, item.firstKeyHash);
      return continueJob(client) && continueWait(client);
    }
    if (writes(client, command) && store.isBacklogged()) {
      client.connection.retrySoon();
      return false;
    }
    return runLocked(client, command, item);
  }

  /// In Redis's order, which decides the error for a request with several faults.
  private @Nullable ErrorReply check(Client client, Command command, Batch.Item item) {
    if (!item.isWellFormed) {
      return ErrorReply.wrongArity(command.name());
    }
    if (client.mustLogIn() && !command.has(Flag.NO_AUTH)) {
      return new ErrorReply("NOAUTH Authentication required.");
    }
    boolean needsMemory = command.needsMemory();
    CommandQueue queue = client.queue();
    if (queue != null) {
      if (command.has(Flag.NO_MULTI)) {
        return new ErrorReply("ERR Command not allowed inside a transaction");
      }
      needsMemory |= command.locking() == Locking.QUEUED && queue.needsMemory();
    }
    if (store.isLoading()) {
      return command.has(Flag.LOADING)
          ? null
          : new ErrorReply("LOADING Redis is loading the dataset in memory");
    }
    String failure = writes(client, command) ? store.writeFailure() : null;
    if (failure != null) {
      return new ErrorReply(
          "MISCONF Errors writing to disk, so writes are refused for now: " + failure);
    }
    if (needsMemory && !transaction.admit()) {
      return new ErrorReply("OOM command not allowed when used memory > 'maxmemory'.");
    }
    return null;
  }

  private static boolean writes(Client client, Command command) {
    CommandQueue queue = client.queue();
    return command.writes()
        || (command.locking() == Locking.QUEUED && queue != null && queue.writes());
  }

  private boolean runLocked(Client client, Command command, Batch.Item item) {
    if (command.locking() == Locking.QUEUED) {
      declareQueuedLocks(client);
    } else {
      command.addLocks(item.request, item.firstKeyHash, store, transaction.locks());
    }
    Connection connection = client.connection;
    if (!connection.tryBegin()) {
      return false;
    }
    try {
      call.run(command, item.request, item.firstKeyHash);
    } finally {
      connection.commit();
    }
    return true;
  }

  private void declareQueuedLocks(Client client) {
    CommandQueue queue = client.queue();
    Watcher watcher = client.watcher();
    if (queue != null) {
      transaction.locks().addAll(queue.locks());
    }
    if (watcher != null) {
      transaction.locks().addAll(watcher.partitions());
    }
  }

  private void enqueue(Client client, CommandQueue queue, Command command, Batch.Item item) {
    try {
      queue.add(command, item.request, item.firstKeyHash, store);
      client.reply.queued();
    } catch (MemoryExhaustedException full) {
      refuse(client, command, Call.outOfMemory(full));
    }
  }

  /// Returns whether the client has no unfinished job any more.
  private boolean continueJob(Client client) {
    SteppedJob job = client.job();
    if (job == null) {
      return true;
    }
    long deadlineNanos = System.nanoTime() + JOB_SLICE_NANOS;
    for (boolean more = true; more; ) {
      if (System.nanoTime() - deadlineNanos > 0) {
        client.connection.letOthersRun();
        return false;
      }
      transaction.locks().add(job.partition());
      if (!client.connection.tryBegin()) {
        return false;
      }
      try {
        more = job.step(call);
      } catch (MemoryExhaustedException full) {
        client.endJob();
        call.refuse(Call.outOfMemory(full));
        return true;
      } finally {
        client.connection.commit();
      }
    }
    job.finish(client.reply);
    client.endJob();
    return true;
  }

  /// Returns whether the client has nothing to wait for any more.
  private boolean continueWait(Client client) {
    Awaited awaited = client.awaited();
    if (awaited == null) {
      return true;
    }
    if (!awaited.event().isDone()) {
      client.connection.park(awaited.mayLastForever());
      return false;
    }
    client.endWait();
    try {
      awaited.answer().give(awaited.failure(), client.reply);
    } catch (ErrorReply refusal) {
      call.refuse(refusal);
    }
    return true;
  }

  private void refuseUnknown(Client client, Request request) {
    // A web page can make a browser post to this port, with commands in the body.
    if (request.is(0, "post") || request.is(0, "host:")) {
      String remote = client.connection.endpoints().remote();
      LOG.log(WARNING, "Dropping client " + remote + ": it sent an HTTP request");
      client.connection.closeAfterReplies();
    } else {
      refuse(client, null, server.commands().unknown(request));
    }
  }

  /// A command that is refused before it runs takes its transaction with it.
  private void refuse(Client client, @Nullable Command command, ErrorReply refusal) {
    if (command != null && command.locking() == Locking.QUEUED) {
      client.discardTransaction();
      String reason = refusal.text().replaceFirst("^ERR ", "");
      call.refuse(new ErrorReply("EXECABORT Transaction discarded because of: " + reason));
      return;
    }
    CommandQueue queue = client.queue();
    if (queue != null) {
      queue.spoil();
    }
    call.refuse(refusal);
  }
}
