package io.santoku.server;

import io.santoku.engine.Chore;
import io.santoku.engine.Store;
import io.santoku.engine.eviction.MemoryPolicy;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Topology;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Divides a node's `maxmemory` equally among the copies of shards that it has. Followers count,
/// since they grow as their leaders do.
final class MemoryShares implements Chore {
  private final Store home;
  private final Cluster cluster;
  private final Collection<ShardService> shards;
  private @Nullable Topology counted;
  private int copies;

  /// The home's policy is the node's, and `shards` is a live view.
  MemoryShares(Store home, Cluster cluster, Collection<ShardService> shards) {
    this.home = home;
    this.cluster = cluster;
    this.shards = shards;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean work() {
    Topology topology = cluster.topology();
    if (topology != counted) {
      counted = topology;
      copies =
          (int) topology.shards().stream().filter(shard -> isAmong(topology.self(), shard)).count();
    }
    MemoryPolicy share = home.memoryPolicy().sharedBy(Math.max(copies, 1));
    for (ShardService shard : shards) {
      Store store = shard.redis().state().store();
      if (!store.memoryPolicy().equals(share)) {
        store.setMemoryPolicy(share);
      }
    }
    return false;
  }

  @Override
  public void close() {}

  private static boolean isAmong(ClusterNode node, Topology.Copies shard) {
    return Stream.concat(Stream.ofNullable(shard.leader()), shard.followers().stream())
        .anyMatch(holder -> holder.id().equals(node.id()));
  }
}
