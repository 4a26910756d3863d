package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.NO_MULTI;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.ReplicaSetControl;
import io.santoku.redis.command.Replication;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/// Looking at a replica set, changing its members, and handing its leadership over.
final class RaftCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(SERVER, "RAFT", "Holds the commands about a replica set."),
          CommandTable.help(SERVER, "RAFT"),
          SERVER
              .command("RAFT|STATUS", "Describes this node and the members of its set.")
              .arity(2)
              .flags(ADMIN, NOSCRIPT, LOADING, STALE)
              .handledBy(RaftCommands::status),
          change("RAFT|ADD address [NONVOTER]", "Adds a node that is empty or was removed.")
              .arity(-3)
              .handledBy(RaftCommands::add),
          change("RAFT|REMOVE address", "Removes a member.")
              .arity(3)
              .handledBy(
                  (call, arguments, _) -> await(call, changeable(call).remove(arguments.text(2)))),
          change("RAFT|REPLACE old new", "Adds one node, and then removes another.")
              .arity(4)
              .handledBy((call, arguments, _) ->
                  await(call, changeable(call).replace(arguments.text(2), arguments.text(3)))),
          change("RAFT|PROMOTE address", "Gives a non-voting member a vote.")
              .arity(3)
              .handledBy(
                  (call, arguments, _) -> await(call, changeable(call).promote(arguments.text(2)))),
          change("RAFT|HANDOVER address", "Starts handing the leadership over to a voter.")
              .arity(3)
              .handledBy((call, arguments, _) ->
                  await(call, changeable(call).beginHandover(arguments.text(2)))),
          SERVER
              .command(
                  "FAILOVER [TO host port [FORCE]] [ABORT] [TIMEOUT milliseconds]",
                  "Starts handing the leadership over to another node.")
              .arity(-1)
              .flags(ADMIN, NOSCRIPT, STALE)
              .handledBy(RaftCommands::failOver));

  private RaftCommands() {}

  private static CommandBuilder change(String usage, String summary) {
    return SERVER.command(usage, summary).flags(ADMIN, NOSCRIPT, NO_MULTI, STALE);
  }

  private static ReplicaSetControl set(Call call) {
    ReplicaSetControl set = call.server().host().replicaSet();
    if (set == null) {
      throw new ErrorReply("ERR This server is not in a replica set: it has no raft-port");
    }
    return set;
  }

  private static ReplicaSetControl changeable(Call call) {
    call.refuseInCluster("ERR A cluster's nodes are changed by CLUSTER ADD, DRAIN and REMOVE");
    return set(call);
  }

  private static void status(Call call, Request arguments, Reply reply) {
    ReplicaSetControl.Status status = set(call).status();
    reply.map(status.node().size() + 1L);
    replyFields(status.node(), reply);
    reply.bulk("members");
    reply.array(status.members().size());
    for (Map<String, Object> member : status.members()) {
      reply.map(member.size());
      replyFields(member, reply);
    }
  }

  private static void replyFields(Map<String, Object> fields, Reply reply) {
    fields.forEach((name, value) -> {
      if (value instanceof Long number) {
        reply.field(name, number);
      } else {
        reply.field(name, value.toString());
      }
    });
  }

  private static void add(Call call, Request arguments, Reply reply) {
    boolean isVoter = arguments.count() == 3;
    if (!isVoter && !(arguments.count() == 4 && arguments.is(3, "nonvoter"))) {
      throw ErrorReply.syntax();
    }
    await(call, changeable(call).add(arguments.text(2), isVoter));
  }

  private static void await(Call call, CompletableFuture<?> change) {
    call.await(Awaited.thenOk(change, "ERR Cannot change the set: "));
  }

  /// As in Redis, it answers before the handover. `FORCE` changes nothing: no write is ever lost.
  private static void failOver(Call call, Request arguments, Reply reply) {
    call.refuseInCluster(
        "ERR FAILOVER not allowed in cluster mode. CLUSTER DRAIN takes a node out of use.");
    ReplicaSetControl set = call.server().host().replicaSet();
    if (arguments.count() == 2 && arguments.is(1, "abort")) {
      if (set == null || !set.abortFailover()) {
        throw new ErrorReply("ERR No failover in progress.");
      }
      reply.ok();
      return;
    }
    ReplicaSetControl.Target target = null;
    long timeoutMillis = 0;
    boolean isForced = false;
    for (int i = 1; i < arguments.count(); i++) {
      if (arguments.isFollowed(i, "timeout") && timeoutMillis == 0) {
        timeoutMillis = arguments.integer(++i);
        if (timeoutMillis <= 0) {
          throw new ErrorReply("ERR FAILOVER timeout must be greater than 0");
        }
      } else if (arguments.is(i, "to") && i + 2 < arguments.count() && target == null) {
        target = new ReplicaSetControl.Target(arguments.text(i + 1), arguments.integer(i + 2));
        i += 2;
      } else if (arguments.is(i, "force") && !isForced) {
        isForced = true;
      } else {
        throw ErrorReply.syntax();
      }
    }
    Replication replication = call.server().replication();
    if (replication.primary() != null) {
      throw new ErrorReply("ERR FAILOVER is not valid when server is a replica.");
    } else if (replication.followers().isEmpty()) {
      throw new ErrorReply("ERR FAILOVER requires connected replicas.");
    } else if (isForced && (timeoutMillis == 0 || target == null)) {
      throw new ErrorReply(
          "ERR FAILOVER with force option requires both a timeout and target HOST and IP.");
    }
    set(call).beginFailover(target, timeoutMillis);
    reply.ok();
  }
}
