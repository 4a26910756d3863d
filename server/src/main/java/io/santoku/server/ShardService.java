package io.santoku.server;

import io.santoku.engine.Store;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.network.Network;
import io.santoku.network.routing.Routing;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.command.Configuration;
import io.santoku.redis.command.Host;
import io.santoku.redis.command.ReplicaOf;
import io.santoku.server.config.Settings;
import io.santoku.sql.run.Authority;
import io.santoku.sql.run.SqlService;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The doors to one shard's store. No port leads to them directly: clients come through a
/// `ClusterDoor`, or are forwarded.
final class ShardService implements AutoCloseable {
  private final Store store;
  private final RedisDoor redis;
  private final SpaceService spaces;

  ShardService(Settings settings, Persistence persistence, Network network, RedisDoor home) {
    this.store = persistence.store();
    this.spaces = new SpaceService(settings, store, store.allocator(), network.users());
    this.redis = home.forShard(new ShardHost(home.state().host(), spaces), persistence);
    LiveSettings.applyToStore(settings, store, redis);
    spaces.open();
  }

  int number() {
    return Objects.requireNonNull(store.shard()).number();
  }

  RedisDoor redis() {
    return redis;
  }

  SpaceService spaces() {
    return spaces;
  }

  /// Close it before the network.
  @Override
  public void close() {
    spaces.sql().stop();
    try (spaces) {
      redis.close();
    }
  }

  /// The node's, but for the spaces.
  private record ShardHost(Host node, SpaceService spaces) implements Host {
    @Override
    public String version() {
      return node.version();
    }

    @Override
    public int port() {
      return node.port();
    }

    @Override
    public Configuration configuration() {
      return node.configuration();
    }

    @Override
    public int maxBulkBytes() {
      return node.maxBulkBytes();
    }

    @Override
    public SqlService sql() {
      return spaces.sql();
    }

    @Override
    public Authority authority() {
      return spaces;
    }

    @Override
    public @Nullable Routing routing() {
      return node.routing();
    }

    @Override
    public ReplicaOf replicaOf() {
      return node.replicaOf();
    }

    @Override
    public void shutDown(ShutdownMode mode) {
      node.shutDown(mode);
    }
  }
}
