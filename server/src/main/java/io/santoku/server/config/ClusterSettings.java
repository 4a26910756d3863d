package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.yesOrNo;

import io.santoku.engine.shard.Shard;
import java.util.List;

/// The settings of a sharded cluster, which needs the [RaftSettings] too.
public final class ClusterSettings {
  public static final Setting<Boolean> CLUSTER_ENABLED =
      declare("cluster-enabled", yesOrNo(), "no")
          .startupOnly()
          .applied("Whether this is a node of a sharded cluster; it needs raft-port");
  public static final Setting<Integer> CLUSTER_SHARDS =
      declare("cluster-shards", integer(0, Shard.MAX_COUNT), "0")
          .startupOnly()
          .applied("How many shards a new cluster has, for good; 0 for 16");
  public static final Setting<Integer> ROUTER_PORT =
      declare("router-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied(
              "TCP port on which a cluster serves Redis clients that know nothing of clusters; 0 for none");

  public static final List<Setting<?>> ALL = List.of(CLUSTER_ENABLED, CLUSTER_SHARDS, ROUTER_PORT);

  private ClusterSettings() {}
}
