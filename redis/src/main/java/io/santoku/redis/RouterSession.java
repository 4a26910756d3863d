package io.santoku.redis;

import io.santoku.engine.memory.Slice;
import io.santoku.engine.shard.Slots;
import io.santoku.network.Spool;
import io.santoku.network.Worker;
import io.santoku.network.Workspace;
import io.santoku.network.routing.ReplyOrder;
import io.santoku.network.routing.Routing;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.command.Group;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.data.TransactionCommands;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.router.Router;
import java.util.function.BooleanSupplier;

/// One connection to the router port. It stays at the home store. Commands on keys go to the
/// [Router] without waiting for one another; the rest run here, once those before have been
/// answered.
final class RouterSession extends RedisSession {
  /// What the sessions of an event loop share.
  record Scratch(Batch batch, Spool spool) implements Worker.Local {
    Scratch(ServerState home, Workspace workspace) {
      this(new Batch(home.commands(), workspace, false), new Spool(workspace.allocator()));
    }

    @Override
    public void close() {
      batch.close();
      spool.close();
    }
  }

  private final Dispatcher home;
  private final Scratch scratch;
  private final Client client;
  private final ReplyOrder replies;
  private final Router router;

  RouterSession(Dispatcher home, Scratch scratch, Client client, Routing routing) {
    super(home, client);
    this.home = home;
    this.scratch = scratch;
    this.client = client;
    this.router = new Router(client, routing);
    this.replies = router.replies();
  }

  @Override
  public int serve(long input, int length) {
    Batch batch = scratch.batch;
    home.begin(client);
    parser.setLimits(home.server().host().maxBulkBytes(), !client.mustLogIn());
    try {
      batch.parse(parser, input, input + length);
      int done = 0;
      for (int i = 0;
          i < batch.size() && client.connection.canRun() && isTaken(batch.get(i));
          i++) {
        done += batch.get(i).bytes;
      }
      return done;
    } catch (ProtocolException malformed) {
      if (!replies.isEmptyOrParks(false)) {
        return 0;
      }
      home.refuse(client, malformed);
      return length;
    } finally {
      home.end(client);
      batch.clear();
    }
  }

  @Override
  public void expect(long input, int length) {}

  @Override
  public void close() {
    router.close();
    super.close();
  }

  /// This and the methods below return false if they have parked the connection.
  private boolean isTaken(Batch.Item item) {
    return item.request.count() == 0 || (client.connection.catchUpOnParcels() && answer(item));
  }

  private boolean answer(Batch.Item item) {
    if (client.hasCommandUnderWay()) {
      return home.answer(client, item);
    } else if (client.isBlockedOnShard) {
      return awaitUnblocking();
    } else if (!router.hasRoom()) {
      return false;
    }
    KnownCommand known = item.known;
    int slot =
        known == null || !item.isWellFormed
            ? Slots.NONE
            : client.slotFor(known.command(), item.slot);
    boolean isAnswered;
    if (known != null && slot != Slots.NONE) {
      isAnswered = route(known, item, slot);
    } else if (known == null || onlyQueues(known.command())) {
      isAnswered = inTurn(() -> home.answer(client, item));
    } else {
      isAnswered = replies.isEmptyOrParks(false) && home.answer(client, item);
    }
    router.followWatch();
    return isAnswered;
  }

  /// Whether it does no more than build a transaction, and so need not wait for the shards.
  private boolean onlyQueues(Command command) {
    return isQueued(command)
        || (command.group() == Group.TRANSACTIONS && command.locking() == Locking.NONE);
  }

  private boolean isQueued(Command command) {
    return client.queue() != null && !command.isImmediate();
  }

  private boolean route(KnownCommand known, Batch.Item item, int slot) {
    Command command = known.command();
    CommandQueue queue = client.queue();
    client.lastCommand = command;
    ErrorReply denial = home.checkClient(client, known, item);
    if (denial == null
        && queue != null
        && command.locking() == Locking.QUEUED
        && queue.isSpoiled()) {
      client.discardTransaction();
      return say(() -> home.answerWith(client, TransactionCommands.spoiled()));
    } else if (denial == null
        && queue != null
        && command.isImmediate()
        && command.locking() != Locking.QUEUED) {
      return say(() -> home.answerWith(client, TransactionCommands.watchInsideMulti()));
    }
    ErrorReply refusal = denial == null ? router.check(command, slot) : denial;
    if (refusal != null) {
      return say(() -> home.refuse(client, known, refusal));
    } else if (queue != null && isQueued(command)) {
      return say(() -> home.enqueue(client, queue, known, item));
    }
    boolean mayBlock = command.waitLimitOf(item.request) != null;
    if (mayBlock && !replies.isEmptyOrParks(false)) {
      return false;
    }
    router.send(command, item.request, slot);
    client.answered();
    return !mayBlock || awaitUnblocking();
  }

  /// The request stays on offer, so nothing runs behind it. If the client leaves meanwhile, the
  /// connection closes, and with it the wait at the shard.
  private boolean awaitUnblocking() {
    client.isBlockedOnShard = !replies.isEmptyOrParks(true);
    return !client.isBlockedOnShard;
  }

  private boolean say(Runnable writer) {
    return inTurn(() -> {
      client.beginAnswer();
      writer.run();
      client.answered();
      return true;
    });
  }

  /// Has what `answer` writes follow the replies that are still to come.
  private boolean inTurn(BooleanSupplier answer) {
    if (replies.isEmpty()) {
      return answer.getAsBoolean();
    }
    Spool spool = scratch.spool;
    client.reply.setBuffer(spool);
    try {
      return answer.getAsBoolean();
    } finally {
      client.reply.setBuffer(client.connection.outbox());
      spool.setMuted(false);
      if (spool.length() > 0) {
        replies.add(new Slice().wrap(spool.address(), spool.length()).toByteArray());
      }
      spool.clear();
    }
  }
}
