package io.santoku.redis;

import io.santoku.engine.shard.Shard;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Session;
import io.santoku.network.Worker;
import io.santoku.network.routing.Cluster;
import io.santoku.redis.command.Client;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/// The Redis port of a node in a cluster. It serves the shards that are here, and redirects a
/// client that asks for another. Thread-safe.
public final class ClusterDoor implements Door {
  private final RedisDoor home;
  private final Cluster cluster;
  private final AtomicReferenceArray<@Nullable RedisDoor> shards =
      new AtomicReferenceArray<>(Shard.MAX_COUNT);

  /// `home` serves the placement group's store.
  public ClusterDoor(RedisDoor home, Cluster cluster) {
    this.home = home;
    this.cluster = cluster;
  }

  /// Before that shard can be served. It stays, even if the node gives the shard up.
  public void add(RedisDoor shard) {
    shards.set(Objects.requireNonNull(shard.state().store().shard()).number(), shard);
  }

  @Override
  public Session open(Connection connection) {
    Worker worker = connection.worker();
    ClusterDispatcher dispatcher =
        worker.local(
            home.state().store(),
            ClusterDispatcher.class,
            workspace -> new ClusterDispatcher(this, cluster, worker, workspace));
    return new RedisSession(dispatcher, new Client(home.state(), connection));
  }

  @Override
  public byte[] explain(Refusal refusal) {
    return home.explain(refusal);
  }

  /// The home's, if the node has never had that shard.
  RedisDoor doorOf(int shard) {
    RedisDoor door = shard == Shard.HOME ? null : shards.get(shard);
    return door == null ? home : door;
  }
}
