package io.santoku.redis.cluster;

import static io.santoku.redis.cluster.ClusterFamily.cluster;
import static io.santoku.redis.cluster.ClusterFamily.subcommand;
import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.STALE;

import io.santoku.network.routing.ClusterNode;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.function.BiConsumer;

/// How clients learn which node serves each slot.
final class TopologyCommands {
  static final List<Command> ALL =
      List.of(
          view(
              "INFO",
              "Says whether every slot is served.",
              (map, reply) -> reply.verbatim(map.info())),
          view(
              "NODES",
              "Lists the nodes, with the slots that each leads.",
              (map, reply) -> reply.verbatim(map.nodes())),
          view("SLOTS", "Lists the ranges of slots, with their leaders.", SlotMap::replySlots),
          view("SHARDS", "Lists each node's slots, as a shard.", SlotMap::replyShards),
          view("LINKS", "Lists nothing, as there is no cluster bus.", (_, reply) -> reply.array(0)),
          ownId("MYID", "Returns this node's id."),
          ownId("MYSHARDID", "Returns the id of this node's entry in SHARDS."),
          replicas("REPLICAS"),
          replicas("SLAVES"),
          subcommand(
                  "COUNT-FAILURE-REPORTS node-id",
                  "Returns 1 if a node is silent, else 0.",
                  3,
                  ADMIN,
                  LOADING,
                  STALE)
              .handledBy(
                  (call, arguments, reply) -> reply.flag(!named(call, arguments).isAlive())));

  private TopologyCommands() {}

  private static Command view(String name, String summary, BiConsumer<SlotMap, Reply> answer) {
    return subcommand(name, summary, 2, LOADING, STALE)
        .handledBy((call, _, reply) ->
            answer.accept(
                new SlotMap(cluster(call).topology(), call.client().connection.isTls()), reply));
  }

  private static Command ownId(String name, String summary) {
    return subcommand(name, summary, 2, LOADING, STALE)
        .handledBy((call, _, reply) -> reply.bulk(cluster(call).topology().self().id()));
  }

  private static Command replicas(String name) {
    return subcommand(
            name + " node-id",
            "Lists nothing, as every node is a master. See PLACEMENT.",
            3,
            ADMIN,
            LOADING,
            STALE)
        .handledBy((call, arguments, reply) -> {
          named(call, arguments);
          reply.array(0);
        });
  }

  private static ClusterNode named(Call call, Request arguments) {
    String id = arguments.excerpt(2);
    return cluster(call).topology().nodes().stream()
        .filter(node -> node.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new ErrorReply("ERR Unknown node " + id));
  }
}
