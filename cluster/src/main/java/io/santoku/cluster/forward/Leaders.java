package io.santoku.cluster.forward;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.engine.shard.Shard;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Topology;
import org.jspecify.annotations.Nullable;

/// Where to look for a shard's leader, and how often.
final class Leaders {
  private static final int MAX_PAUSE_MILLIS = 50;

  private Leaders() {}

  /// The name of the node that is thought to lead. Null if none is, or if it is this one.
  static @Nullable String elsewhere(Cluster cluster, int shard) {
    Topology topology = cluster.topology();
    ClusterNode leader =
        shard < topology.shards().size() ? topology.copiesOf(shard).leader() : null;
    return leader == null || leader.name().equals(topology.self().name()) ? null : leader.name();
  }

  static PeerId peerNamed(String name) {
    return PeerId.parsePeer(name);
  }

  /// How long to wait after so many tries in a row have missed.
  static long pauseMillis(int misses) {
    return Math.min(2L * misses, MAX_PAUSE_MILLIS);
  }

  static String noneFor(int shard) {
    return (shard == Shard.HOME ? "the cluster" : "shard " + shard)
        + " has no leader that this node can reach";
  }
}
