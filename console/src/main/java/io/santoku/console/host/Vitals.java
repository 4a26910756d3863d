package io.santoku.console.host;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What monitoring reads of this node. It takes no lock on data and asks no other node, so the
/// figures are recent rather than of one moment. Counts are since the start or `CONFIG RESETSTAT`.
public interface Vitals {
  /// Whether clients should be sent here.
  ///
  /// @param reason one line that anyone may see
  record Readiness(boolean isReady, String reason) {}

  /// The time since the server started.
  ///
  /// @param id differs for each start of the server
  /// @param usage null where the system does not tell
  record Run(String id, long uptimeMillis, @Nullable Usage usage) {}

  /// Of the whole process.
  record Usage(long residentBytes, double cpuSeconds) {}

  /// Requests and connections, over all ports.
  ///
  /// @param redisRequests those that scripts make included
  record Traffic(
      long redisRequests,
      long memcachedRequests,
      long tarantoolRequests,
      long receivedBytes,
      long sentBytes,
      int clients,
      int maxClients,
      long acceptedConnections,
      long refusedConnections,
      long failedLogins) {}

  /// How a Redis command has been used.
  ///
  /// @param rejected times that it was refused before it ran
  /// @param failed times that it ran and answered with an error
  record CommandUse(String name, long calls, long nanos, long rejected, long failed) {}

  /// What is in memory, and how it has been read.
  ///
  /// @param usedBytes in a cluster, by every copy that the node has
  /// @param maxBytes zero for no limit
  /// @param databases the first, and any other that has keys or a limit of its own
  record Data(
      long usedBytes,
      long maxBytes,
      long hits,
      long misses,
      long evictedKeys,
      long expiredKeys,
      List<Database> databases) {}

  /// In a cluster, the part of it in the shards that the node leads.
  ///
  /// @param maxBytes zero unless it has a limit of its own
  record Database(int number, long keys, long expiringKeys, long usedBytes, long maxBytes) {}

  /// The log and the snapshots.
  ///
  /// @param logBytes since the last snapshot
  /// @param lastSnapshotMillis since the epoch; before the first, when the server started
  record Storage(
      boolean isLogged,
      boolean refusesWrites,
      long logBytes,
      long snapshots,
      long snapshotBytes,
      long lastSnapshotMillis,
      long changesSinceSnapshot,
      boolean isSnapshotRunning,
      boolean hasSnapshotFailed) {}

  /// The node's part in its replica set, or in a cluster's placement group.
  ///
  /// @param state as in `RAFT STATUS`
  /// @param lagEntries how far it is behind the member that is furthest
  record Replication(
      String state,
      boolean isLeader,
      boolean knowsLeader,
      long term,
      long appliedIndex,
      long lagEntries,
      int voters,
      int liveVoters) {}

  /// A cluster, as the node knows it.
  ///
  /// @param ownCopies how many shards the node votes in
  /// @param ownLeaders how many it leads
  /// @param movesLeft those that are running included
  record Sharding(
      int nodes,
      int liveNodes,
      int shards,
      int leaderlessShards,
      int ownCopies,
      int ownLeaders,
      int runningMoves,
      int movesLeft) {}

  /// It takes for granted that the server has started, and that its event loops answer.
  Readiness readiness();

  Run run();

  Traffic traffic();

  /// The Redis commands that have been used.
  List<CommandUse> commands();

  /// Of Redis commands.
  Latencies latencies();

  Data data();

  Storage storage();

  /// Null on a single server.
  @Nullable Replication replication();

  /// Null outside a cluster.
  @Nullable Sharding sharding();
}
