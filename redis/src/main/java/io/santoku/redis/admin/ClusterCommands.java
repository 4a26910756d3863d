package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.CONNECTION;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.Group;
import io.santoku.redis.protocol.ErrorReply;
import java.util.List;

/// The commands with which clients look for a cluster. They tell from the error that there is none.
final class ClusterCommands {
  static final List<Command> ALL =
      List.of(
          staleReads("READONLY", "Lets a follower answer reads from data that may be stale.", true),
          staleReads("READWRITE", "Undoes READONLY.", false),
          refused(CONNECTION, "ASKING", 1, FAST),
          CommandTable.container(SERVER, "CLUSTER", "Holds the commands about clusters."),
          refused(SERVER, "CLUSTER|HELP", 2, LOADING, STALE),
          refused(SERVER, "CLUSTER|RESET [HARD|SOFT]", -2, ADMIN, NOSCRIPT, STALE),
          refused(SERVER, "CLUSTER|INFO", 2, LOADING, STALE),
          refused(SERVER, "CLUSTER|NODES", 2, LOADING, STALE),
          refused(SERVER, "CLUSTER|SLOTS", 2, LOADING, STALE),
          refused(SERVER, "CLUSTER|SHARDS", 2, LOADING, STALE),
          refused(SERVER, "CLUSTER|LINKS", 2, LOADING, STALE),
          refused(SERVER, "CLUSTER|MYID", 2, LOADING, STALE),
          refused(SERVER, "CLUSTER|MYSHARDID", 2, LOADING, STALE),
          refused(SERVER, "CLUSTER|KEYSLOT key", 3, LOADING, STALE),
          refused(SERVER, "CLUSTER|COUNTKEYSINSLOT slot", 3, STALE),
          refused(SERVER, "CLUSTER|GETKEYSINSLOT slot count", 4, STALE));

  private ClusterCommands() {}

  private static Command staleReads(String name, String summary, boolean areAccepted) {
    return CONNECTION
        .command(name, summary)
        .arity(1)
        .flags(LOADING, STALE, FAST)
        .handledBy((call, _, reply) -> {
          if (!call.server().store().isReplicated()) {
            throw noCluster();
          }
          call.client().connection.setAcceptsStaleReads(areAccepted);
          reply.ok();
        });
  }

  private static ErrorReply noCluster() {
    return new ErrorReply("ERR This instance has cluster support disabled");
  }

  private static Command refused(Group group, String usage, int arity, Flag... flags) {
    return group
        .command(usage, "Is refused, as there is no cluster mode.")
        .arity(arity)
        .flags(flags)
        .handledBy((_, _, _) -> {
          throw noCluster();
        });
  }
}
