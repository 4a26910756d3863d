package io.santoku.console.monitoring;

import io.santoku.console.host.Vitals;

/// The metrics of a replica set or a cluster. A single server has none of them.
final class MemberMetrics {
  private MemberMetrics() {}

  static void addTo(Meters meters, Vitals vitals) {
    Vitals.Replication replication = vitals.replication();
    if (replication != null) {
      addReplication(meters, replication);
    }
    Vitals.Sharding sharding = vitals.sharding();
    if (sharding != null) {
      addSharding(meters, sharding);
    }
  }

  private static void addReplication(Meters meters, Vitals.Replication raft) {
    meters.flag("santoku_raft_is_leader", raft.isLeader(), "Whether this node leads");
    meters.flag("santoku_raft_has_leader", raft.knowsLeader(), "Whether this node knows a leader");
    meters.gauge("santoku_raft_term", raft.term(), "It rises with each election");
    meters.gauge("santoku_raft_applied_index", raft.appliedIndex(), "The last entry applied here");
    meters.gauge(
        "santoku_raft_lag_entries", raft.lagEntries(), "Entries behind the furthest member");
    meters.gauge("santoku_raft_voters", raft.voters(), "Members with a vote");
    meters.gauge("santoku_raft_live_voters", raft.liveVoters(), "Voters that answer this node");
  }

  private static void addSharding(Meters meters, Vitals.Sharding cluster) {
    meters.gauge("santoku_cluster_nodes", cluster.nodes(), "Nodes in the cluster");
    meters.gauge("santoku_cluster_live_nodes", cluster.liveNodes(), "Nodes that answer");
    meters.gauge("santoku_cluster_shards", cluster.shards(), "Shards in the cluster");
    meters.gauge(
        "santoku_cluster_leaderless_shards",
        cluster.leaderlessShards(),
        "Shards with no live leader");
    meters.gauge("santoku_cluster_held_shards", cluster.ownCopies(), "Shards this node votes in");
    meters.gauge("santoku_cluster_led_shards", cluster.ownLeaders(), "Shards this node leads");
    meters.gauge("santoku_cluster_running_moves", cluster.runningMoves(), "Copies being moved");
    meters.gauge(
        "santoku_cluster_remaining_moves", cluster.movesLeft(), "Copies still to move, roughly");
  }
}
