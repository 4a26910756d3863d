package io.santoku.server;

import static io.santoku.server.config.TarantoolSettings.APP;
import static io.santoku.server.config.TarantoolSettings.TARANTOOL_MAX_PACKET_SIZE;

import io.santoku.engine.Transaction;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.SchemaAdopter;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.network.Guest;
import io.santoku.network.Network;
import io.santoku.redis.RedisDoor;
import io.santoku.server.config.Settings;
import io.santoku.sql.run.SqlService;
import io.santoku.tarantool.ShardGateway;
import io.santoku.tarantool.TarantoolDoor;
import io.santoku.tarantool.access.Privileges;
import io.santoku.tarantool.app.Application;
import io.santoku.tarantool.box.Box;
import io.santoku.tarantool.users.UserLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/// The application, and the Tarantool door to it and to the spaces. A server that has neither the
/// port nor an application makes none of it.
final class TarantoolService implements AutoCloseable {
  private static final int MAX_PACKET_BYTES = 1 << 30;

  private final Settings settings;
  private final Network network;
  private final SqlService sql;
  private final Catalog catalog;
  private final Privileges privileges;
  private final ApplicationHost host;
  private final Application application;
  private final @Nullable ShardGateway gateway;
  private final IntSupplier maxPacketBytes;

  /// The spaces must be open. There is a gateway only in a cluster.
  TarantoolService(
      Settings settings,
      SpaceService spaces,
      Persistence durability,
      Network network,
      RedisDoor redis,
      @Nullable ShardGateway gateway) {
    this.gateway = gateway;
    this.maxPacketBytes = packetLimit(settings);
    this.settings = settings;
    this.network = network;
    this.sql = spaces.sql();
    this.catalog = spaces.catalog();
    this.privileges = spaces.privileges();
    this.host = new ApplicationHost(settings, durability, privileges, redis);
    this.application = new Application(catalog, host);
    application.install(
        new Box(RedisForProcedures.functions(redis, network.users()), sql, gateway));
    application.install(new UserLibrary(privileges));
    spaces.setApplication(application);
  }

  static IntSupplier packetLimit(Settings settings) {
    var limit = new AtomicInteger();
    settings.follow(
        TARANTOOL_MAX_PACKET_SIZE, bytes -> limit.set((int) Math.min(bytes, MAX_PACKET_BYTES)));
    return limit::get;
  }

  /// Runs the application, and only then opens the port.
  void start(Guest.Registry guests, Listening listening) throws IOException {
    String instanceUuid = readUuid();
    Path file = appFile();
    try {
      if (file == null) {
        application.startOnDemand();
      } else {
        application.start(file);
      }
    } catch (IllegalStateException failure) {
      throw new IOException(failure.getMessage(), failure);
    }
    open(guests, listening, instanceUuid);
  }

  /// As [#start], for an application that may have to wait for other nodes. The outcome is null, or
  /// else why it has failed.
  CompletableFuture<@Nullable Throwable> launch(Guest.Registry guests, Listening listening) {
    String instanceUuid = readUuid();
    return application
        .launch(appFile())
        .handle((_, failure) -> {
          try {
            if (failure != null) {
              return Failures.unwrap(failure);
            }
            open(guests, listening, instanceUuid);
            return null;
          } catch (IOException | RuntimeException e) {
            return e;
          }
        });
  }

  /// The door of a shard, which greets nobody. See [Application#holdRequests].
  TarantoolDoor openForShard(Guest.Registry guests, CompletableFuture<Long> homeVersion) {
    if (appFile() != null) {
      application.holdRequests(homeVersion);
    }
    return newDoor(guests, "");
  }

  /// It blocks until Lua is ready. The result completes when the file has ended.
  CompletableFuture<Long> launchOnShard() {
    return application.launch(appFile());
  }

  SchemaAdopter.Lane ownLane() {
    return application::runOwn;
  }

  /// In a cluster, the version of the schema that the store has. It blocks.
  long clusterVersion() {
    return read(Spaces::clusterVersion);
  }

  private void open(Guest.Registry guests, Listening listening, String instanceUuid)
      throws IOException {
    TarantoolDoor door = newDoor(guests, instanceUuid);
    listening.openTarantool(gateway == null ? door : gateway.addHome(door), host.settleListening());
  }

  TarantoolDoor newDoor(Guest.Registry guests, String instanceUuid) {
    return new TarantoolDoor(
        catalog, privileges, application, sql, network, guests, instanceUuid, maxPacketBytes);
  }

  /// Close it before the network.
  @Override
  public void close() {
    application.close();
  }

  private String readUuid() {
    return read(spaces -> {
      Row instance = spaces.row(SystemSpaces.CLUSTER, 0);
      return instance == null ? UUID.randomUUID().toString() : instance.text(1);
    });
  }

  private <T> T read(Function<Spaces, T> reader) {
    try (Transaction transaction = catalog.store().newTransaction();
        var spaces = new Spaces(catalog, transaction)) {
      transaction.beginDynamic();
      try {
        return reader.apply(spaces);
      } finally {
        transaction.commit();
      }
    }
  }

  /// Like any file, it is looked for in `dir`. But code is seldom kept with the data, so the
  /// working directory is tried next.
  private @Nullable Path appFile() {
    return settings.locate(APP).filter(Files::exists).or(() -> settings.get(APP)).orElse(null);
  }
}
