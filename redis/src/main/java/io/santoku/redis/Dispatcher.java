package io.santoku.redis;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.KeyRules;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.shard.Slots;
import io.santoku.network.Connection;
import io.santoku.network.Freshness;
import io.santoku.network.Outbox;
import io.santoku.network.Workspace;
import io.santoku.network.routing.Routing;
import io.santoku.redis.blocking.KeyWait;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandMeter;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.command.Group;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.Origin;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.data.TransactionCommands;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.protocol.RequestParser;
import io.santoku.redis.router.Errands;
import io.santoku.redis.router.Signals;
import io.santoku.redis.sql.SqlFamily;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Takes each request through [Admission], locks what it names, and runs it. Each event loop has
/// one for each store.
///
/// Its methods return false when the connection has been parked, and the request must be offered
/// again.
final class Dispatcher implements BatchRunner {
  private static final System.Logger LOG = System.getLogger(Dispatcher.class.getName());

  /// In the hope that more dynamic requests follow the first.
  private static final int MAX_FURTHER_BYTES_LENT = 16 << 10;

  private final ServerState server;
  private final DynamicLane lane;
  private final Store store;
  private final Transaction transaction;
  private final Batch batch;
  private final Call call;
  private final CommandMeter meter;
  private final Admission admission;
  private final Continuations continuations;

  /// Null except for a cluster's home store.
  private final @Nullable Errands errands;

  /// Since the batch began or had a command that is not routine, whether its client has been found
  /// to need [no checks][Admission#waivesChecks].
  private boolean areChecksWaived;

  Dispatcher(ServerState server, DynamicLane lane, Workspace workspace) {
    this.lane = lane;
    this.server = server;
    this.store = server.store();
    this.transaction = workspace.transaction();
    this.batch = new Batch(server.commands(), workspace, false);
    this.call = new Call(server, workspace);
    this.meter = call.meter();
    this.admission = new Admission(call, true);
    this.continuations = new Continuations(call, admission);
    Routing routing = server.host().routing();
    this.errands =
        routing != null && Objects.requireNonNull(store.shard()).isHome()
            ? new Errands(routing)
            : null;
  }

  @Override
  public int serve(Client client, RequestParser parser, long input, int length) {
    Connection connection = client.connection;
    begin(client);
    parser.setLimits(server.host().maxBulkBytes(), !client.mustLogIn());
    try {
      batch.parse(parser, input, input + length);
      batch.prefetch(client.database);
      int done = 0;
      for (int i = 0; i < batch.size() && connection.canRun(); i++) {
        Batch.Item item = batch.get(i);
        if (item.request.count() > 0 && !(connection.catchUpOnParcels() && answer(client, item))) {
          break;
        }
        done += item.bytes;
      }
      return done;
    } catch (ProtocolException malformed) {
      refuse(client, malformed);
      return length;
    } finally {
      end(client);
      batch.clear();
    }
  }

  /// Before it [answers][#answer] a client.
  void begin(Client client) {
    call.serve(client);
    areChecksWaived = false;
  }

  /// The requests that it has answered must still be as they were.
  void end(Client client) {
    client.connection.outbox().setMuted(false);
    transaction.setAuthor(null);
    meter.stop();
  }

  boolean answer(Client client, Batch.Item item) {
    client.beginAnswer();
    if (client.visitor().waitsForOwnOffers() || !dispatch(client, item)) {
      return false;
    }
    client.answered();
    return true;
  }

  void refuse(Client client, ProtocolException malformed) {
    call.refuse(new ErrorReply(String.valueOf(malformed.getMessage())));
    client.connection.closeAfterReplies();
  }

  /// For a request that is to run elsewhere. See [Admission#checkClient].
  @Nullable ErrorReply checkClient(Client client, KnownCommand known, Batch.Item item) {
    return admission.checkClient(client, known, item.request);
  }

  /// An error that leaves the client's transaction as it is.
  void answerWith(Client client, ErrorReply error) {
    if (client.origin == Origin.FORWARDED && Redirects.include(error)) {
      client.reply.encoded(new byte[] {Signals.NOT_HERE, '\r', '\n'});
    } else {
      call.refuse(error);
    }
  }

  ServerState server() {
    return server;
  }

  Transaction transaction() {
    return transaction;
  }

  @Override
  public void expect(Client client, long input, int length) {
    batch.expectFirst(client.database, input, input + length);
  }

  @Override
  public void close() {
    batch.close();
    call.close();
  }

  private boolean dispatch(Client client, Batch.Item item) {
    KnownCommand known = item.known;
    if (known != null
        && known.isRoutine()
        && item.isWellFormed
        && transaction.hasRoom(client.database)
        && (areChecksWaived || admission.waivesChecks(client))) {
      areChecksWaived = true;
      client.lastCommand = known.command();
      meter.begin(known, item.bytes);
      return run(client, known, item);
    }
    areChecksWaived = false;
    return admitAndRun(client, item);
  }

  private boolean admitAndRun(Client client, Batch.Item item) {
    KnownCommand known = item.known;
    if (known == null) {
      client.lastCommand = null;
      refuseUnknown(client, item.request);
      return true;
    }
    if (Continuations.isUnfinished(client) && !Continuations.takesTurn(client)) {
      meter.begin(known, item.bytes);
      return carryOn(client, known, item);
    }
    Command command = known.command();
    client.lastCommand = command;
    CommandQueue queue = command.isImmediate() ? null : client.queue();
    if (queue == null) {
      meter.begin(known, item.bytes);
    } else {
      meter.stop();
    }
    if (errands != null && item.isWellFormed && errands.include(client, command, item.request)) {
      return runErrand(errands, client, known, item);
    }
    ErrorReply refusal = admission.check(client, known, item);
    if (refusal == null && queue == null && admission.readsReplicatedData(client, command)) {
      Freshness freshness = client.connection.freshness();
      if (freshness == Freshness.PENDING) {
        return false;
      } else if (freshness == Freshness.UNKNOWN) {
        refusal = new ErrorReply("MASTERDOWN Reads are refused: " + Freshness.WHY_UNKNOWN);
      }
    }
    if (refusal == null) {
      if (admission.detains(client, known, item.request)) {
        return false;
      }
      refusal = admission.makeRoom(client, command);
    }
    if (refusal != null) {
      refuse(client, known, refusal);
    } else if (queue != null) {
      enqueue(client, queue, known, item);
    } else if (lane.isFor(client, command, item.request)) {
      lend(client, command, item);
      return false;
    } else {
      return run(client, known, item);
    }
    return true;
  }

  private boolean runErrand(Errands runner, Client client, KnownCommand known, Batch.Item item) {
    ErrorReply refusal = checkClient(client, known, item);
    if (refusal != null) {
      refuse(client, known, refusal);
      return true;
    }
    try {
      runner.start(call, known.command(), item.request);
    } catch (ErrorReply failure) {
      call.fail(known, failure);
    }
    return carryOn(client, known, item);
  }

  private void lend(Client client, Command command, Batch.Item first) {
    if (admission.isBacklogged(client, command)) {
      client.connection.retrySoon();
    } else {
      int bytes = Math.min(first.bytesToEnd, first.bytes + MAX_FURTHER_BYTES_LENT);
      lane.add(client, client.connection.lend(first.address, bytes));
    }
  }

  private boolean run(Client client, KnownCommand known, Batch.Item item) {
    Outbox outbox = client.connection.outbox();
    long unsentBefore = outbox.unsentBytes();
    Locking locking = known.command().locking();
    if (locking == Locking.NONE || locking == Locking.STEPS || locking == Locking.OWN) {
      call.run(known, item.request, item.firstKeyHash);
      if (call.takeOfferAgain()) {
        return false;
      }
    } else if (!runLocked(client, known, item)) {
      return false;
    }
    if (Continuations.isUnfinished(client)) {
      return carryOn(client, known, item);
    }
    // Bytes count as unsent once they have filled a buffer, as a long reply always does.
    meter.end(known, item.request, outbox.unsentBytes() != unsentBefore);
    return true;
  }

  private boolean runLocked(Client client, KnownCommand known, Batch.Item item) {
    Command command = known.command();
    Connection connection = client.connection;
    if (!areChecksWaived && admission.isBacklogged(client, command)) {
      connection.retrySoon();
      return false;
    }
    KeyRules rules = store.keyRules();
    if (rules != null) {
      addRuleLocks(client, command, item.request, rules);
    }
    if (command.locking() == Locking.QUEUED) {
      client.addTransactionLocks(transaction.locks());
    } else {
      command.addLocks(item.request, item.firstKeyHash, store, transaction.locks());
    }
    if (!connection.tryBegin()) {
      return false;
    }
    try {
      if (!transaction.enforcement().isUnder(rules)) {
        connection.letOthersRun();
        return false;
      }
      // A pause begins under every lock, so only this second look is sure to see it.
      if (admission.detains(client, known, item.request)
          || client.visitor().standsBack(transaction.locks())) {
        return false;
      }
      KeyWait wait = client.visitor().waitToResume();
      if (wait == null) {
        call.run(known, item.request, item.firstKeyHash);
      } else {
        call.block(wait);
      }
      return true;
    } finally {
      connection.commit();
    }
  }

  private void addRuleLocks(Client client, Command command, Request request, KeyRules rules) {
    CommandQueue queue = command.locking() == Locking.QUEUED ? client.queue() : null;
    if (queue == null) {
      command.addRuleLocks(request, rules, transaction.locks());
    } else {
      queue.followRules(rules, server.commands());
    }
  }

  private boolean carryOn(Client client, KnownCommand known, Batch.Item item) {
    if (!continuations.carryOn(client, known, item.request)) {
      meter.suspend();
      return false;
    }
    meter.end(known, item.request, true);
    return true;
  }

  void enqueue(Client client, CommandQueue queue, KnownCommand known, Batch.Item item) {
    try {
      queue.add(known, item.request, item.firstKeyHash, item.slot, server);
      if (known.command().group() == Group.SQL && queue.statementSlot() == Slots.NONE) {
        queue.setStatementSlot(SqlFamily.slotOf(item.request, server));
      }
      client.reply.queued();
    } catch (MemoryExhaustedException full) {
      refuse(client, known, Call.outOfMemory(full));
    }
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
  void refuse(Client client, @Nullable KnownCommand known, ErrorReply refusal) {
    meter.stop();
    if (known != null) {
      meter.rejected(known);
    }
    if (known != null && known.command().locking() == Locking.QUEUED) {
      client.discardTransaction();
      answerWith(
          client,
          Redirects.include(refusal)
              ? refusal
              : TransactionCommands.discardedBecauseOf(refusal.text()));
      return;
    }
    CommandQueue queue = client.queue();
    if (queue != null) {
      queue.spoil();
    }
    answerWith(client, refusal);
  }
}
