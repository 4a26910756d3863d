package io.santoku.server;

import static io.santoku.server.config.TarantoolSettings.APP;
import static io.santoku.server.config.TarantoolSettings.TARANTOOL_MAX_PACKET_SIZE;

import io.santoku.engine.Transaction;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.network.Guest;
import io.santoku.network.Network;
import io.santoku.redis.RedisDoor;
import io.santoku.server.config.Settings;
import io.santoku.sql.run.SqlService;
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
  private volatile int maxPacketBytes;

  /// The spaces must be open.
  TarantoolService(
      Settings settings,
      SpaceService spaces,
      Persistence durability,
      Network network,
      RedisDoor redis) {
    this.settings = settings;
    this.network = network;
    this.sql = spaces.sql();
    this.catalog = spaces.catalog();
    this.privileges = spaces.privileges();
    this.host = new ApplicationHost(settings, durability, privileges, redis);
    this.application = new Application(catalog, host);
    application.install(new Box(RedisForProcedures.functions(redis, network.users()), sql));
    application.install(new UserLibrary(privileges));
    spaces.setApplication(application);
    settings.follow(
        TARANTOOL_MAX_PACKET_SIZE,
        bytes -> maxPacketBytes = (int) Math.min(bytes, MAX_PACKET_BYTES));
  }

  /// Runs the application, and only then opens the port.
  void start(Guest.Registry guests, Listening listening) throws IOException {
    String instanceUuid = readUuid();
    try {
      application.start(appFile());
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
            if (failure == null) {
              open(guests, listening, instanceUuid);
            }
            return failure;
          } catch (IOException | RuntimeException e) {
            return e;
          }
        });
  }

  private void open(Guest.Registry guests, Listening listening, String instanceUuid)
      throws IOException {
    listening.openTarantool(
        new TarantoolDoor(
            catalog,
            privileges,
            application,
            sql,
            network,
            guests,
            instanceUuid,
            () -> maxPacketBytes),
        host.settleListening());
  }

  /// Close it before the network.
  @Override
  public void close() {
    application.close();
  }

  private String readUuid() {
    try (Transaction transaction = catalog.store().newTransaction();
        var spaces = new Spaces(catalog, transaction)) {
      transaction.beginDynamic();
      try {
        Row instance = spaces.row(SystemSpaces.CLUSTER, 0);
        return instance == null ? UUID.randomUUID().toString() : instance.text(1);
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
