package io.santoku.redis.cluster;

import static io.santoku.redis.cluster.ClusterFamily.cluster;
import static io.santoku.redis.cluster.ClusterFamily.subcommand;
import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.NO_MULTI;
import static io.santoku.redis.command.Flag.STALE;
import static java.util.Objects.requireNonNullElse;

import io.santoku.engine.shard.Shard;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Steering;
import io.santoku.network.routing.Topology;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/// Santoku's own subcommands, which show and steer the rebalancing.
final class SteeringCommands {
  /// Longer than any host name with a port.
  private static final int MAX_NAME_BYTES = 300;

  static final List<Command> ALL =
      List.of(
          subcommand(
                  "STATUS",
                  "Describes the nodes and the moves under way.",
                  2,
                  ADMIN,
                  LOADING,
                  STALE)
              .handledBy(SteeringCommands::status),
          subcommand(
                  "PLACEMENT",
                  "Lists each shard's slots, leader and followers.",
                  2,
                  ADMIN,
                  LOADING,
                  STALE)
              .handledBy(SteeringCommands::placement),
          subcommand(
                  "LAG",
                  "Measures how far each shard's followers are behind.",
                  2,
                  ADMIN,
                  NOSCRIPT,
                  NO_MULTI,
                  LOADING,
                  STALE)
              .handledBy(SteeringCommands::lag),
          change(
              "ADD node",
              "Takes in an empty node, or ends a drain.",
              (steering, arguments) -> steering.add(nodeAt(arguments, 2))),
          change(
              "DRAIN node",
              "Starts moving a node's copies to the others.",
              (steering, arguments) -> steering.drain(nodeAt(arguments, 2))),
          change(
              "REMOVE node",
              "Forgets a node that is drained or dead.",
              (steering, arguments) -> steering.remove(nodeAt(arguments, 2))),
          change(
              "SET-COPIES count",
              "Sets how many copies each shard has.",
              (steering, arguments) -> steering.setCopies(numberIn(arguments))),
          change(
              "PIN shard node",
              "Hands a shard's lead to one of its copies, and keeps it there.",
              (steering, arguments) -> steering.pin(numberIn(arguments), nodeAt(arguments, 3))),
          change(
              "UNPIN shard",
              "Lets a shard's lead move again.",
              (steering, arguments) -> steering.unpin(numberIn(arguments))));

  private SteeringCommands() {}

  private static Command change(
      String usage, String summary, BiFunction<Steering, Request, CompletableFuture<Void>> change) {
    int arity = 1 + usage.split(" ", -1).length;
    return subcommand(usage, summary, arity, ADMIN, NOSCRIPT, NO_MULTI, STALE)
        .handledBy((call, arguments, _) ->
            call.awaitElsewhere(
                Awaited.thenOk(
                    // A copy, since a client that leaves cancels what it waits for.
                    change.apply(cluster(call).steering(), arguments).copy(), "ERR ")));
  }

  private static String nodeAt(Request arguments, int index) {
    return arguments.excerpt(index, MAX_NAME_BYTES);
  }

  private static int numberIn(Request arguments) {
    return Math.clamp(arguments.integer(2), Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  private static void status(Call call, Request arguments, Reply reply) {
    Steering.Status status = cluster(call).steering().status();
    reply.map(9);
    reply.field("cluster", status.clusterId());
    reply.field("epoch", status.epoch());
    reply.field("shards", status.shardCount());
    reply.field("copies", status.copies());
    reply.field("placement-leader", requireNonNullElse(status.homeLeader(), ""));
    reply.field("balanced", yesOrNo(status.isBalanced()));
    reply.field("moves-left", status.movesLeft());
    reply.bulk("nodes");
    reply.array(status.nodes().size());
    status.nodes().forEach(node -> describe(node, reply));
    reply.bulk("moves");
    reply.array(status.moves().size());
    status.moves().forEach(move -> describe(move, reply));
  }

  private static void describe(Steering.NodeStatus status, Reply reply) {
    ClusterNode node = status.node();
    reply.map(9);
    reply.field("node", node.name());
    reply.field("id", node.id());
    reply.field("address", node.host() + ":" + node.redisPortFor(false));
    reply.field("zone", node.zone());
    reply.field("state", wordFor(status.state()));
    reply.field("alive", yesOrNo(node.isAlive()));
    reply.field("placement-voter", yesOrNo(status.isHomeVoter()));
    reply.field("copies", status.copies());
    reply.field("leaders", status.leaders());
  }

  private static void describe(Steering.Move move, Reply reply) {
    reply.map(5);
    reply.field("shard", move.shard());
    reply.field("from", requireNonNullElse(move.from(), ""));
    reply.field("to", requireNonNullElse(move.to(), ""));
    reply.field("step", wordFor(move.step()));
    reply.field("obstacle", move.obstacle());
  }

  private static void placement(Call call, Request arguments, Reply reply) {
    Steering steering = cluster(call).steering();
    List<Topology.Copies> shards = cluster(call).topology().shards();
    reply.array(shards.size());
    for (int number = 0; number < shards.size(); number++) {
      var shard = new Shard(number, shards.size());
      Topology.Copies copies = shards.get(number);
      ClusterNode leader = copies.leader();
      reply.map(6);
      reply.field("shard", number);
      reply.field("first-slot", shard.firstSlot());
      reply.field("last-slot", shard.lastSlot());
      reply.field("leader", leader == null ? "" : leader.name());
      reply.bulk("followers");
      reply.array(copies.followers().size());
      copies.followers().forEach(follower -> reply.bulk(follower.name()));
      reply.field("pinned-to", requireNonNullElse(steering.pinOf(number), ""));
    }
  }

  private static void lag(Call call, Request arguments, Reply unused) {
    CompletableFuture<List<Map<String, Long>>> lags = cluster(call).steering().lags();
    call.awaitElsewhere(
        new Awaited(
            lags,
            (_, reply) -> {
              reply.array(lags.resultNow().size());
              for (Map<String, Long> shard : lags.resultNow()) {
                reply.map(shard.size());
                shard.forEach(reply::field);
              }
            }));
  }

  private static String yesOrNo(boolean isSo) {
    return isSo ? "yes" : "no";
  }

  private static String wordFor(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
