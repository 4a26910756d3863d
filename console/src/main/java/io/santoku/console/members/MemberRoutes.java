package io.santoku.console.members;

import io.santoku.console.api.Nothing;
import io.santoku.console.api.Route;
import java.util.List;
import java.util.function.Function;

/// The map of a replica set or a cluster, and steering it.
public final class MemberRoutes {
  /// By its Raft address.
  record ChosenNode(String node) {}

  record JoiningMember(String node, boolean isVoter) {}

  record ChosenShard(int shard) {}

  record ChosenLeader(int shard, String node) {}

  record CopyCount(int copies) {}

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.get(
              "/api/members",
              "The cluster, replica set or single server as this node sees it, with nodes named by"
                  + " their Raft addresses. A lag that is not known is null. It takes `INFO`, and"
                  + " `RAFT STATUS` in a set, or `CLUSTER STATUS`, `PLACEMENT` and `LAG` in a cluster.",
              MemberMap.class,
              call -> MemberMap.read(call.node())),
          Route.post(
              "/api/set/failover",
              "Has a voter lead the replica set, and answers when it does, or fails after 20 seconds."
                  + " It takes `RAFT HANDOVER` and `RAFT STATUS`.",
              ChosenNode.class,
              Nothing.class,
              (call, chosen) -> {
                SetFailover.run(call, chosen.node());
                return new Nothing();
              }),
          command(
              "/api/set/add",
              "Adds a running node that is empty or was removed, and answers when it is a member."
                  + " After a minute it fails, though the node may yet join. It takes `RAFT ADD`.",
              JoiningMember.class,
              added ->
                  added.isVoter()
                      ? List.of("RAFT", "ADD", added.node())
                      : List.of("RAFT", "ADD", added.node(), "NONVOTER")),
          command(
              "/api/set/promote",
              "Gives a member a vote. It takes `RAFT PROMOTE`.",
              ChosenNode.class,
              chosen -> List.of("RAFT", "PROMOTE", chosen.node())),
          command(
              "/api/set/remove",
              "Removes a member other than the leader. It takes `RAFT REMOVE`.",
              ChosenNode.class,
              chosen -> List.of("RAFT", "REMOVE", chosen.node())),
          command(
              "/api/cluster/failover",
              "Pins a shard's lead to a node that has a copy of it, and answers before the"
                  + " handover. It takes `CLUSTER PIN`.",
              ChosenLeader.class,
              chosen -> List.of("CLUSTER", "PIN", chosen.shard(), chosen.node())),
          command(
              "/api/cluster/unpin",
              "Lets a shard's lead move again. It takes `CLUSTER UNPIN`.",
              ChosenShard.class,
              chosen -> List.of("CLUSTER", "UNPIN", chosen.shard())),
          command(
              "/api/cluster/add",
              "Takes in a running node that is empty, or ends a drain, and answers before anything"
                  + " has moved. It takes `CLUSTER ADD`.",
              ChosenNode.class,
              chosen -> List.of("CLUSTER", "ADD", chosen.node())),
          command(
              "/api/cluster/drain",
              "Starts moving a node's copies to the others. It takes `CLUSTER DRAIN`.",
              ChosenNode.class,
              chosen -> List.of("CLUSTER", "DRAIN", chosen.node())),
          command(
              "/api/cluster/remove",
              "Forgets a node that is drained or dead. It takes `CLUSTER REMOVE`.",
              ChosenNode.class,
              chosen -> List.of("CLUSTER", "REMOVE", chosen.node())),
          command(
              "/api/cluster/copies",
              "Sets how many copies each shard is to have, from 1 to 9. It takes `CLUSTER SET-COPIES`.",
              CopyCount.class,
              count -> List.of("CLUSTER", "SET-COPIES", count.copies())));

  private MemberRoutes() {}

  private static <Q> Route<Q, Nothing> command(
      String path, String summary, Class<Q> requestType, Function<Q, List<Object>> words) {
    return Route.post(
        path,
        summary,
        requestType,
        Nothing.class,
        (call, request) -> {
          call.node().run(words.apply(request).toArray());
          return new Nothing();
        });
  }
}
