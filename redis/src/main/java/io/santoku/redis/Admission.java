package io.santoku.redis;

import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.shard.Shard;
import io.santoku.network.routing.Routing;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.Pause;
import io.santoku.redis.command.Route;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import org.jspecify.annotations.Nullable;

/// The checks that all commands share. There is one for each thread that runs them.
final class Admission {
  private final ServerState server;
  private final Call call;
  private final boolean logsDenials;
  private final Store store;
  private final Pause pause;
  private final Transaction transaction;
  private final @Nullable Redirects redirects;
  private boolean hasRoom;

  /// Checks for the thread that owns the call.
  ///
  /// @param logsDenials false on a thread that leaves a refused request to be checked again
  Admission(Call call, boolean logsDenials) {
    ServerState server = call.server();
    this.call = call;
    this.logsDenials = logsDenials;
    this.server = server;
    this.store = server.store();
    this.pause = server.pause();
    Routing routing = server.host().routing();
    this.redirects = routing == null ? null : new Redirects(store, routing.cluster());
    this.transaction = call.transaction();
  }

  /// Why the command may not run, or null. The order decides the error for a request with several
  /// faults.
  @Nullable ErrorReply check(Client client, KnownCommand known, Batch.Item item) {
    if (!item.isWellFormed) {
      return ErrorReply.wrongArity(known.command().name());
    }
    ErrorReply refusal = checkClient(client, known, item.request);
    if (refusal == null && redirects != null) {
      refusal =
          redirects.check(client, known.command(), item.slot, writes(client, known.command()));
    }
    return refusal != null ? refusal : checkServer(client, known);
  }

  /// Whether, memory apart, no check here could stop a [routine][KnownCommand#isRoutine] command of
  /// the right arity. The answer serves for a run of them that arrived together, which count as
  /// admitted at one moment.
  boolean waivesChecks(Client client) {
    return redirects == null
        && client.user().isUnrestricted()
        && !client.mustLogIn()
        && client.queue() == null
        && !client.isInSubscriberMode()
        && !client.isMonitoring()
        && !Continuations.isUnfinished(client)
        && !store.isLoading()
        && store.writeFailure() == null
        && !store.isBacklogged()
        && pause.scope() == Pause.Scope.NOTHING
        && server.scriptWatch().busy() == null;
  }

  /// Parks the client if a pause holds its command back.
  boolean detains(Client client, KnownCommand known, Request request) {
    return isPaused(client, known, request) && pause.detain(client.connection);
  }

  /// Evicts if need be, so it comes after the pause, in which nothing may be evicted.
  @Nullable ErrorReply makeRoom(Client client, Command command) {
    CommandQueue queue = queueRunBy(client, command);
    boolean needsMemory = command.needsMemory() || (queue != null && queue.needsMemory());
    hasRoom = true;
    if (needsMemory ? store.isLoading() : !transaction.shouldEvict(client.database)) {
      return null;
    }
    hasRoom = transaction.admit(client.database);
    client.connection.deliverParcels(); // It hears of an eviction before it sees the result.
    return hasRoom || !needsMemory ? null : ErrorReply.overMaxMemory();
  }

  /// What the last [#makeRoom] found, even for a command that needs none.
  boolean hasRoom() {
    return hasRoom;
  }

  /// Why the command's writes could not be made here, or made safe; or null.
  @Nullable ErrorReply checkDisk(Client client, Command command) {
    if (!writes(client, command) || store.writeFailure() == null) {
      return null;
    }
    int database = reachesOtherDatabases(client, command) ? Store.SYSTEM_DATABASE : client.database;
    if (store.isReadOnly(database)) {
      return ErrorReply.readOnlyReplica();
    }
    String failure = store.writeFailure(database);
    return failure == null ? null : ErrorReply.diskFailure(failure);
  }

  /// Whether the command would read data that this node gets from another.
  boolean readsReplicatedData(Client client, Command command) {
    if (store.role() == Role.PRIMARY) {
      return false;
    }
    CommandQueue queue = queueRunBy(client, command);
    boolean mayUseSpaces = command.locking() == Locking.OWN || (queue != null && queue.isDynamic());
    return usesData(client, command)
        && (mayUseSpaces
            || store.isDurable(client.database)
            || reachesOtherDatabases(client, command));
  }

  /// Whether the command must wait for the disk, or compaction, to catch up.
  boolean isBacklogged(Client client, Command command) {
    return (writes(client, command) || command.locking() == Locking.DYNAMIC)
        && store.isBacklogged()
        && (reachesOtherDatabases(client, command) || store.isBacklogged(client.database));
  }

  /// The part of [#check] that holds wherever a well-formed request is to run.
  @Nullable ErrorReply checkClient(Client client, KnownCommand known, Request request) {
    Command command = known.command();
    if (known.isForbidden()) {
      return new ErrorReply(
          "ERR DEBUG command not allowed. If the enable-debug-command option is set to \"local\", you can run it from a local connection, otherwise you need to set this option in the configuration file, and then restart the server.");
    }
    if (client.mustLogIn() && !command.has(Flag.NO_AUTH)) {
      return new ErrorReply("NOAUTH Authentication required.");
    }
    if (client.queue() != null && command.has(Flag.NO_MULTI)) {
      return new ErrorReply("ERR Command not allowed inside a transaction");
    }
    if (!client.user().isUnrestricted()) {
      String denial = call.denial(known, request, Denial.Context.of(client), logsDenials);
      if (denial != null) {
        return new ErrorReply("NOPERM " + denial);
      }
    }
    if (client.isInSubscriberMode() && !known.isForSubscribers()) {
      return new ErrorReply(
          "ERR Can't execute '"
              + command.name()
              + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context");
    }
    if (client.isMonitoring() && (known.isReplicated() || command.has(Flag.READONLY))) {
      return new ErrorReply("ERR Replica can't interact with the keyspace");
    }
    return redirects == null ? null : Redirects.checkRoute(client, command, request);
  }

  private @Nullable ErrorReply checkServer(Client client, KnownCommand known) {
    Command command = known.command();
    if (store.isLoading()) {
      if (command.has(Flag.LOADING) && !usesData(client, command)) {
        return null;
      }
      String reason = store.outOfService();
      return reason == null ? ErrorReply.loading() : new ErrorReply("MASTERDOWN " + reason);
    }
    if (store.role() != Role.PRIMARY
        && !command.has(Flag.STALE)
        && server.host().replicaOf().refusesStaleData()) {
      return ErrorReply.staleReplica();
    }
    ErrorReply busy = server.scriptWatch().busy();
    // A blocked client was admitted before the script began, and only goes on waiting.
    if (busy != null && !command.has(Flag.ALLOW_BUSY) && client.visitor().blocked() == null) {
      return busy;
    }
    return isOnlyRefused(command) ? null : checkDisk(client, command);
  }

  /// A write that gets as far as a cluster's home has no keys, so its handler will say what is
  /// wrong.
  private boolean isOnlyRefused(Command command) {
    Shard shard = store.shard();
    return shard != null
        && shard.isHome()
        && command.writes()
        && command.route() instanceof Route.ByKeys;
  }

  boolean isPaused(Client client, KnownCommand known, Request request) {
    Pause.Scope scope = pause.scope();
    if (scope != Pause.Scope.WRITES) {
      return scope == Pause.Scope.EVERYTHING;
    }
    CommandQueue queue = queueRunBy(client, known.command());
    return known.isReplicated(server, request) || (queue != null && queue.isReplicated());
  }

  private static boolean usesData(Client client, Command command) {
    CommandQueue queue = queueRunBy(client, command);
    return queue == null
        ? command.usesData()
        : (queue.usesData() || client.watcher() != null) && !queue.isSpoiled();
  }

  private static boolean writes(Client client, Command command) {
    CommandQueue queue = queueRunBy(client, command);
    return command.writes() || (queue != null && queue.writes());
  }

  private static boolean reachesOtherDatabases(Client client, Command command) {
    CommandQueue queue = queueRunBy(client, command);
    return command.reachesOtherDatabases() || (queue != null && queue.reachesOtherDatabases());
  }

  private static @Nullable CommandQueue queueRunBy(Client client, Command command) {
    return command.locking() == Locking.QUEUED ? client.queue() : null;
  }
}
