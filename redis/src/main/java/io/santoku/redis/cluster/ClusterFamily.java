package io.santoku.redis.cluster;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.CONNECTION;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.Routing;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.Route;
import io.santoku.redis.protocol.ErrorReply;
import java.util.List;

/// Every command about clusters. Outside one, clients tell from the error that there is none.
public final class ClusterFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          List.of(
              staleReads(
                  "READONLY", "Lets a follower answer reads from data that may be stale.", true),
              staleReads("READWRITE", "Undoes READONLY.", false),
              CONNECTION
                  .command("ASKING", "Does nothing: a slot is never half moved.")
                  .arity(1)
                  .flags(FAST)
                  .handledBy((call, _, reply) -> {
                    cluster(call);
                    reply.ok();
                  }),
              CommandTable.container(SERVER, "CLUSTER", "Holds the commands about clusters."),
              subcommand("HELP", "Lists the subcommands.", 2, LOADING, STALE)
                  .handledBy((call, _, reply) -> {
                    cluster(call);
                    call.server().commands().replyHelp("CLUSTER", reply);
                  })),
          TopologyCommands.ALL,
          SlotCommands.ALL,
          SteeringCommands.ALL,
          ManualCommands.ALL);

  private ClusterFamily() {}

  static CommandBuilder subcommand(String usage, String summary, int arity, Flag... flags) {
    return SERVER
        .command("CLUSTER|" + usage, summary)
        .arity(arity)
        .flags(flags)
        .route(new Route.NotOnRouter(noCluster().text()));
  }

  /// It throws an error reply if there is none.
  static Cluster cluster(Call call) {
    Routing routing = call.server().host().routing();
    if (routing == null || !call.client().seesCluster()) {
      throw noCluster();
    }
    return routing.cluster();
  }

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
}
