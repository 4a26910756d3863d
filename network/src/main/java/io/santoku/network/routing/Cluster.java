package io.santoku.network.routing;

/// A cluster, as one of its nodes sees it. Any thread may call it, and none is made to wait.
public interface Cluster {
  /// A recent picture. It is good for telling clients where to go; who may serve is up to
  /// [#standing].
  Topology topology();

  /// The shard may be [Shard#HOME].
  Standing standing(int shard);

  Steering steering();
}
