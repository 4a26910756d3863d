package io.santoku.server;

import io.santoku.cluster.forward.Forwarders;
import io.santoku.cluster.forward.LeaderCalls;
import io.santoku.cluster.shard.ShardedCluster;
import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.memcached.MemcachedDoor;
import io.santoku.memcached.MemcachedRouter;
import io.santoku.network.Door;
import io.santoku.network.Network;
import io.santoku.network.routing.Routing;
import io.santoku.redis.ClusterDoor;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.RouterDoor;
import io.santoku.server.config.Settings;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A server's part in a sharded cluster. Its [SetService] is then the placement group, whose store
/// has no keys.
final class ClusterService implements AutoCloseable {
  private final Settings settings;
  private final Network network;
  private final ShardedCluster cluster;
  private final Forwarders forwarders;
  private final Routing routing;
  private final Map<Integer, ShardService> shards = new ConcurrentHashMap<>();
  private @Nullable MemcachedRouter memcachedRouter;
  private @Nullable ClusterDoor redisDoor;
  private @Nullable ClusterSpaces spaces;
  private @Nullable RouterDoor routerDoor;

  ClusterService(Settings settings, SetService home, Engine engine, Network network)
      throws IOException {
    this.settings = settings;
    this.network = network;
    this.cluster =
        new ShardedCluster(
            home.set(), engine, network, new ClusterSetup(settings, home.options()).options());
    this.forwarders = new Forwarders(cluster, network, home.set().transport());
    this.routing =
        new Routing(cluster, new LeaderCalls(cluster, home.set().transport()), forwarders);
  }

  Routing routing() {
    return routing;
  }

  /// Null if the node has never had that shard.
  @Nullable ShardService shard(int number) {
    return shards.get(number);
  }

  /// Returns the door for the Memcached ports.
  Door attach(MemcachedDoor home) {
    memcachedRouter = new MemcachedRouter(home, network, routing);
    return memcachedRouter;
  }

  /// Returns the door for the Redis port.
  Door attach(RedisDoor home) {
    redisDoor = new ClusterDoor(home, cluster);
    routerDoor = new RouterDoor(redisDoor, routing);
    routerDoor.serveOtherNodes();
    return redisDoor;
  }

  /// Once it is [attached][#attach].
  Door routerDoor() {
    return Objects.requireNonNull(routerDoor);
  }

  /// Once the placement group's data is loaded.
  void start(RedisDoor home) throws IOException {
    Store store = home.state().store();
    store.addChore(_ -> new MemoryShares(store, cluster, shards.values()));
    cluster.start(persistence -> {
      var shard = new ShardService(settings, persistence, network, home);
      spaces().add(shard, persistence);
      shards.put(shard.number(), shard);
      Objects.requireNonNull(redisDoor).add(shard.redis());
      Objects.requireNonNull(memcachedRouter).addShard(shard.redis(), persistence.store());
    });
  }

  /// Before the Redis port opens, once the home's catalog is loaded.
  void routeSql(SpaceService spaces, RedisDoor home) {
    ClusterSql.start(
        routing,
        network.users(),
        new ClusterSql.Site(spaces, home),
        number -> {
          ShardService shard = shards.get(number);
          return shard == null ? null : new ClusterSql.Site(shard.spaces(), shard.redis());
        });
  }

  /// Before it [starts][#start], once the home's catalog is loaded. See [ClusterSpaces].
  void shareSchema(SpaceService home, boolean runsApplications, Consumer<Throwable> onFailure) {
    spaces = new ClusterSpaces(settings, network, routing, home, runsApplications, onFailure);
    spaces.start();
  }

  /// Once it [shares the schema][#shareSchema].
  ClusterSpaces spaces() {
    return Objects.requireNonNull(spaces);
  }

  /// First of all at a shutdown.
  void stepAside() {
    cluster.stepAside();
  }

  /// Before the network closes.
  void closeDoors() {
    if (spaces != null) {
      shards.values().forEach(shard -> shard.spaces().sql().stop());
      spaces.close();
    }
    shards.values().forEach(ShardService::close);
    if (memcachedRouter != null) {
      memcachedRouter.close();
    }
  }

  /// After the network has, and before the placement group.
  @Override
  public void close() {
    forwarders.close();
    cluster.close();
  }
}
