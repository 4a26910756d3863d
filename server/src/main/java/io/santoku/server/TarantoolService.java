package io.santoku.server;

import static io.santoku.server.config.TarantoolSettings.APP;
import static io.santoku.server.config.TarantoolSettings.TARANTOOL_MAX_PACKET_SIZE;

import io.santoku.engine.Transaction;
import io.santoku.engine.durability.Durability;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.network.Guest;
import io.santoku.network.Network;
import io.santoku.redis.RedisDoor;
import io.santoku.server.config.Settings;
import io.santoku.tarantool.TarantoolDoor;
import io.santoku.tarantool.access.Privileges;
import io.santoku.tarantool.app.Application;
import io.santoku.tarantool.box.Box;
import io.santoku.tarantool.users.UserLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The spaces, their users, the application and the door to them. A server that has neither the
/// port nor an application makes none of it.
final class TarantoolService implements AutoCloseable {
  private static final int MAX_PACKET_BYTES = 1 << 30;

  private final Settings settings;
  private final Network network;
  private final Catalog catalog;
  private final Privileges privileges;
  private final ApplicationHost host;
  private final Application application;
  private volatile int maxPacketBytes;

  TarantoolService(
      Settings settings, Catalog catalog, Durability durability, Network network, RedisDoor redis) {
    this.settings = settings;
    this.network = network;
    this.catalog = catalog;
    this.privileges = new Privileges(catalog, network.users());
    this.host = new ApplicationHost(settings, durability, privileges);
    this.application = new Application(catalog, host);
    application.install(new Box(RedisForProcedures.functions(redis, network.users())));
    application.install(new UserLibrary(privileges));
    settings.follow(
        TARANTOOL_MAX_PACKET_SIZE,
        bytes -> maxPacketBytes = (int) Math.min(bytes, MAX_PACKET_BYTES));
  }

  /// Reads the users, runs the application, and only then opens the port. The catalog must have
  /// been loaded.
  void start(Guest.Registry guests, Listening listening) throws IOException {
    String instanceUuid = loadUsersAndUuid();
    try {
      application.start(appFile());
    } catch (IllegalStateException failure) {
      throw new IOException(failure.getMessage(), failure);
    }
    listening.openTarantool(
        new TarantoolDoor(
            catalog, privileges, application, network, guests, instanceUuid, () -> maxPacketBytes),
        host.settleListening());
  }

  /// Close it before the network.
  @Override
  public void close() {
    application.close();
  }

  private String loadUsersAndUuid() {
    try (Transaction transaction = catalog.store().newTransaction();
        var spaces = new Spaces(catalog, transaction)) {
      transaction.beginDynamic();
      try {
        privileges.load(spaces);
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
