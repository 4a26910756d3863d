package io.santoku.tarantool;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Store;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Guest;
import io.santoku.network.Network;
import io.santoku.network.Session;
import io.santoku.network.routing.Undelivered;
import io.santoku.sql.run.SqlService;
import io.santoku.tarantool.access.Privileges;
import io.santoku.tarantool.app.Procedures;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.function.IntSupplier;

/// Serves a store's spaces and its application to Tarantool's clients.
public final class TarantoolDoor implements Door {
  /// Connectors choose what to send by the version.
  private static final String BANNER = "Tarantool 2.6.0 (Binary) ";

  private static final int SALT_BYTES = 32;
  private static final int LINE_CHARS = 63;

  private final Services services;
  private final Guest.Registry guests;
  private final String instanceUuid;
  private final SecureRandom random = new SecureRandom();

  /// The catalog and the privileges must have been loaded, and the SQL opened.
  ///
  /// @param maxPacketBytes the longest request, and the longest reply to a SELECT
  public TarantoolDoor(
      Catalog catalog,
      Privileges privileges,
      Procedures procedures,
      SqlService sql,
      Network network,
      Guest.Registry guests,
      String instanceUuid,
      IntSupplier maxPacketBytes) {
    this(
        new Services(catalog, privileges, procedures, sql, network, maxPacketBytes, null),
        guests,
        instanceUuid);
  }

  TarantoolDoor(Services services, Guest.Registry guests, String instanceUuid) {
    this.services = services;
    this.guests = guests;
    this.instanceUuid = instanceUuid;
  }

  @Override
  public Session open(Connection connection) {
    var salt = new byte[SALT_BYTES];
    random.nextBytes(salt);
    TarantoolSession session = newSession(connection, salt);
    connection.outbox().write(greeting(salt));
    ShardGateway shards = services.shards();
    if (shards != null) {
      session.router = new Router(services, shards, session);
    }
    session.errands.runConnectTriggers(session.login.caller());
    return session;
  }

  /// For a client of a router. It has no greeting, and nothing of it is routed again.
  Session openFor(Identity client, Connection connection) {
    TarantoolSession session = newSession(connection, new byte[SALT_BYTES]);
    session.spareBytes = RequestWriter.MAX_ADDED_BYTES;
    try {
      session.login.assume(client);
    } catch (Undelivered unknownHere) {
      session.guest().close();
      throw unknownHere;
    }
    session.errands.runConnectTriggers(session.login.caller());
    return session;
  }

  /// The same door, as a cluster's port.
  TarantoolDoor routingThrough(ShardGateway shards) {
    return new TarantoolDoor(
        new Services(
            services.catalog(),
            services.privileges(),
            services.procedures(),
            services.sql(),
            services.network(),
            services.maxPacketBytes(),
            shards),
        guests,
        instanceUuid);
  }

  Services services() {
    return services;
  }

  /// A greeting, and an error for the first request.
  @Override
  public byte[] explain(Refusal refusal) {
    String text =
        switch (refusal) {
          case TOO_MANY_CLIENTS -> "Too many open connections";
          case PROTECTED_MODE ->
              "Santoku is running in protected mode: it has no password, so it serves only clients"
                  + " on its own machine. Set 'requirepass', or, if no stranger can reach this"
                  + " port, set 'protected-mode no'.";
        };
    var explanation = new ByteBuilder();
    explanation.append(greeting(new byte[SALT_BYTES]));
    explanation.append(new Reply().fail(0, 0, ErrorCode.PROTOCOL.with(text)).toByteArray());
    return explanation.toByteArray();
  }

  private TarantoolSession newSession(Connection connection, byte[] salt) {
    Store store = services.catalog().store();
    connection.moveTo(store);
    Dispatcher dispatcher =
        connection
            .worker()
            .local(store, Dispatcher.class, workspace -> new Dispatcher(services, workspace));
    return new TarantoolSession(
        services, dispatcher, connection, guests.register(connection, "tarantool", 0), salt);
  }

  private byte[] greeting(byte[] salt) {
    return (line(BANNER + instanceUuid) + line(Base64.getEncoder().encodeToString(salt)))
        .getBytes(US_ASCII);
  }

  private static String line(String text) {
    return text + " ".repeat(Math.max(LINE_CHARS - text.length(), 0)) + "\n";
  }
}
