package io.santoku.network.routing;

import io.santoku.engine.shard.Shard;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Who has each shard, at one moment.
///
/// @param epoch rises with every change of placement
/// @param nodes this one included
/// @param shards by number; none until the cluster has formed
public record Topology(
    long epoch, ClusterNode self, List<ClusterNode> nodes, Copies home, List<Copies> shards) {
  /// The nodes of one Raft group.
  ///
  /// @param leader the latest that is known, which may be dead; null if there has been none
  /// @param term that leader's
  /// @param followers the other voters
  public record Copies(@Nullable ClusterNode leader, long term, List<ClusterNode> followers) {}

  /// The shard may be [Shard#HOME].
  public Copies copiesOf(int shard) {
    return shard == Shard.HOME ? home : shards.get(shard);
  }

  /// Only once there are shards.
  public int shardOf(int slot) {
    return Shard.numberOf(slot, shards.size());
  }
}
