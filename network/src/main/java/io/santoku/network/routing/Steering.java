package io.santoku.network.routing;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Shows and steers a cluster's rebalancing, from any of its nodes. Thread-safe, and nothing in it
/// waits.
///
/// A node is named by its `host:port` or its id. A result completes once the change is committed,
/// which is before any shard has moved. It fails with an exception whose message is for people.
public interface Steering {
  /// Whether a node is meant to have copies.
  enum NodeState {
    ACTIVE,
    DRAINING,

    /// It has been silent for so long that its copies are made anew elsewhere, until it is back.
    DEAD
  }

  /// The steps of a move, in order. It skips those that it does not need.
  enum Step {
    /// The target starts an empty replica.
    PREPARING,

    /// The target catches up, and then becomes a voter.
    COPYING,

    /// The source led the shard, and hands the lead to another node.
    HANDING_OVER,

    /// The source ceases to be a voter, and then deletes its copy.
    REMOVING
  }

  /// A node, and its share of the shards.
  ///
  /// @param copies how many shards it votes in
  /// @param leaders how many of those it leads
  record NodeStatus(
      ClusterNode node, NodeState state, boolean isHomeVoter, int copies, int leaders) {}

  /// A move that is under way.
  ///
  /// @param from the name of the node that gives its copy up; null if a copy is only added
  /// @param to likewise; null if a copy is only dropped
  /// @param obstacle why the step last failed, or empty
  record Move(int shard, @Nullable String from, @Nullable String to, Step step, String obstacle) {}

  /// The whole cluster, as this node knows it.
  ///
  /// @param clusterId empty until the cluster has formed
  /// @param copies how many each shard is meant to have
  /// @param homeLeader the name of the node that drives the moves, or null if none is known
  /// @param movesLeft about how many copies are still to move, those under way included
  /// @param isBalanced whether every shard has a leader, and nothing is left to move or hand over
  record Status(
      String clusterId,
      long epoch,
      int shardCount,
      int copies,
      @Nullable String homeLeader,
      List<NodeStatus> nodes,
      List<Move> moves,
      int movesLeft,
      boolean isBalanced) {}

  /// As this node has lately heard.
  Status status();

  /// The name of the node that a shard's lead is pinned to, or null.
  @Nullable String pinOf(int shard);

  /// For each shard, how many entries of the log each other copy has yet to apply of those that the
  /// leader has, by the name of its node. A copy is left out if it or its leader does not answer.
  CompletableFuture<List<Map<String, Long>>> lags();

  /// Takes in a running node that is empty, or lets one that is draining have copies again.
  CompletableFuture<Void> add(String node);

  /// Has all of a node's copies moved to others. It is refused if too few would be left.
  CompletableFuture<Void> drain(String node);

  /// Forgets a node that is drained or dead. It is refused if a shard would lose its majority.
  CompletableFuture<Void> remove(String node);

  /// Sets how many copies each shard is meant to have.
  CompletableFuture<Void> setCopies(int copies);

  /// Has a node that has a copy of the shard lead it, whenever it can and until that copy goes.
  CompletableFuture<Void> pin(int shard, String node);

  /// Lets the shard's lead be moved again to even the nodes out.
  CompletableFuture<Void> unpin(int shard);
}
