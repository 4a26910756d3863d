package io.santoku.redis.cluster;

import static io.santoku.redis.cluster.ClusterFamily.cluster;
import static io.santoku.redis.cluster.ClusterFamily.subcommand;
import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.NO_ASYNC_LOADING;
import static io.santoku.redis.command.Flag.STALE;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.Flag;
import io.santoku.redis.protocol.ErrorReply;
import java.util.List;

/// The commands with which a Redis Cluster is managed by hand. Each says what to do instead.
final class ManualCommands {
  private static final String AUTOMATIC = "rebalancing is automatic. ";
  private static final String SLOTS =
      AUTOMATIC + "Slots move when nodes come and go: see CLUSTER ADD, DRAIN and STATUS";
  private static final String EPOCHS = AUTOMATIC + "The nodes agree on epochs through Raft";

  static final List<Command> ALL =
      List.of(
          manual("ADDSLOTS slot...", -3, SLOTS),
          manual("ADDSLOTSRANGE first last...", -4, SLOTS),
          manual("DELSLOTS slot...", -3, SLOTS),
          manual("DELSLOTSRANGE first last...", -4, SLOTS),
          manual("FLUSHSLOTS", 2, SLOTS),
          manual("SETSLOT slot state [node-id]", -4, SLOTS),
          manual("MIGRATION action argument...", -4, SLOTS),
          manual("BUMPEPOCH", 2, EPOCHS),
          manual("SET-CONFIG-EPOCH epoch", 3, EPOCHS),
          manual(
              "MEET host port",
              -4,
              AUTOMATIC + "Start the node with raft-peers naming a member, or use CLUSTER ADD"),
          manual("FORGET node-id", 3, AUTOMATIC + "Use CLUSTER DRAIN, and then CLUSTER REMOVE"),
          manual(
              "REPLICATE node-id",
              3,
              AUTOMATIC + "Every node has copies: CLUSTER SET-COPIES says how many there are"),
          manual(
              "FAILOVER [FORCE|TAKEOVER]",
              -2,
              AUTOMATIC
                  + "CLUSTER PIN chooses a shard's leader; CLUSTER DRAIN takes a node out of use"),
          refused(
              "RESET [HARD|SOFT]",
              -2,
              AUTOMATIC
                  + "Use CLUSTER DRAIN and CLUSTER REMOVE, and then empty the node's directory",
              ADMIN,
              NOSCRIPT,
              STALE),
          refused(
              "SLOT-STATS filter argument...",
              -4,
              "nothing is counted by slot. See CLUSTER COUNTKEYSINSLOT",
              LOADING,
              STALE),
          subcommand(
                  "SAVECONFIG",
                  "Does nothing: every change is already on disk.",
                  2,
                  ADMIN,
                  STALE,
                  NO_ASYNC_LOADING)
              .handledBy((call, _, reply) -> {
                cluster(call);
                reply.ok();
              }));

  private ManualCommands() {}

  private static Command manual(String usage, int arity, String reason) {
    return refused(usage, arity, reason, ADMIN, STALE, NO_ASYNC_LOADING);
  }

  private static Command refused(String usage, int arity, String reason, Flag... flags) {
    String refusal = "ERR CLUSTER " + usage.split(" ", 2)[0] + " is refused: " + reason;
    return subcommand(usage, "Is refused: " + reason + ".", arity, flags)
        .handledBy((call, _, _) -> {
          cluster(call);
          throw new ErrorReply(refusal);
        });
  }
}
