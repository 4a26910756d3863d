package io.santoku.server;

import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.space.SchemaAdopter;
import io.santoku.engine.space.SchemaPublisher;
import io.santoku.network.Network;
import io.santoku.network.routing.Routing;
import io.santoku.network.routing.Undelivered;
import io.santoku.server.config.Settings;
import io.santoku.tarantool.ShardGateway;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Keeps the spaces of a node's shards on the cluster's one schema, and runs their applications.
final class ClusterSpaces implements SchemaPublisher.Shards, AutoCloseable {
  private static final String SERVICE = "schema";
  private static final Duration OFFER_TIMEOUT = Duration.ofSeconds(3);

  private final Settings settings;
  private final Network network;
  private final Routing routing;
  private final SchemaPublisher publisher;
  private final @Nullable ShardGateway gateway;
  private final Consumer<Throwable> onFailure;
  private final Map<Integer, SchemaAdopter> adopters = new ConcurrentHashMap<>();
  private final CompletableFuture<Long> homeVersion = new CompletableFuture<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("santoku-schema-", 1).daemon().factory());

  // Guarded by this.
  private final List<TarantoolService> applications = new ArrayList<>();

  /// @param runsApplications whether there is a Tarantool port or an application's file
  /// @param onFailure hears why a shard's application could not start
  ClusterSpaces(
      Settings settings,
      Network network,
      Routing routing,
      SpaceService home,
      boolean runsApplications,
      Consumer<Throwable> onFailure) {
    this.settings = settings;
    this.network = network;
    this.routing = routing;
    this.onFailure = onFailure;
    this.publisher = new SchemaPublisher(home.catalog(), this);
    this.gateway =
        runsApplications
            ? new ShardGateway(
                routing, home.catalog().store(), TarantoolService.packetLimit(settings))
            : null;
  }

  void start() {
    routing.calls().handle(SERVICE, this::adopt);
    publisher.start();
  }

  /// Null unless it runs applications.
  @Nullable ShardGateway gateway() {
    return gateway;
  }

  /// The application's file has ended in the home store, whose schema then had that version.
  void homeStarted(long version) {
    homeVersion.complete(version);
  }

  /// Before the shard's store is served. Its application starts in the background.
  synchronized void add(ShardService shard, Persistence persistence) {
    if (threads.isShutdown()) {
      return;
    }
    SchemaAdopter.Lane lane = null;
    if (gateway != null) {
      var service =
          new TarantoolService(
              settings, shard.spaces(), persistence, network, shard.redis(), gateway);
      applications.add(service);
      lane = service.ownLane();
      gateway.add(shard.number(), service.openForShard(shard.redis(), homeVersion));
      var _ =
          CompletableFuture.completedFuture(service)
              .thenComposeAsync(TarantoolService::launchOnShard, threads)
              .whenComplete((_, failure) -> {
                if (failure != null) {
                  onFailure.accept(Failures.unwrap(failure));
                }
              });
    }
    adopters.put(shard.number(), new SchemaAdopter(shard.spaces().catalog(), lane, threads));
  }

  @Override
  public int count() {
    return routing.cluster().topology().shards().size();
  }

  @Override
  public CompletableFuture<byte[]> offer(int shard, byte[] versions) {
    return routing.calls().call(shard, SERVICE, versions, true, OFFER_TIMEOUT);
  }

  /// Before the shards' doors.
  @Override
  public synchronized void close() {
    threads.shutdownNow();
    applications.forEach(TarantoolService::close);
    publisher.close();
    threads.close();
  }

  private CompletableFuture<byte[]> adopt(int shard, byte[] versions) {
    SchemaAdopter adopter = adopters.get(shard);
    if (adopter == null) {
      throw new Undelivered("the node has yet to open the shard", false);
    }
    return adopter.offer(versions);
  }
}
