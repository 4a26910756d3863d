package io.santoku.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Engine;
import io.santoku.engine.durability.Durability;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Network;
import io.santoku.network.Session;
import io.santoku.redis.admin.ClientCommands;
import io.santoku.redis.admin.ConfigCommands;
import io.santoku.redis.admin.ConnectionCommands;
import io.santoku.redis.admin.IntrospectionCommands;
import io.santoku.redis.admin.PersistenceCommands;
import io.santoku.redis.admin.ServerCommands;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Host;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.data.CounterCommands;
import io.santoku.redis.data.DatabaseCommands;
import io.santoku.redis.data.ExpiryCommands;
import io.santoku.redis.data.KeyCommands;
import io.santoku.redis.data.ObjectCommands;
import io.santoku.redis.data.ScanCommands;
import io.santoku.redis.data.StringCommands;
import io.santoku.redis.data.SubstringCommands;
import io.santoku.redis.data.TransactionCommands;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/// Serves a store to Redis clients.
public final class RedisDoor implements Door {
  private static final CommandTable COMMANDS =
      new CommandTable(
          Stream.of(
                  StringCommands.ALL,
                  SubstringCommands.ALL,
                  CounterCommands.ALL,
                  KeyCommands.ALL,
                  ExpiryCommands.ALL,
                  ScanCommands.ALL,
                  ObjectCommands.ALL,
                  DatabaseCommands.ALL,
                  TransactionCommands.ALL,
                  ConnectionCommands.ALL,
                  ClientCommands.ALL,
                  ConfigCommands.ALL,
                  IntrospectionCommands.ALL,
                  PersistenceCommands.ALL,
                  ServerCommands.ALL)
              .flatMap(List::stream)
              .toList());

  private static final int RUN_ID_BYTES = 20;

  private final ServerState server;

  public RedisDoor(Host host, Engine engine, Durability durability, Network network) {
    var runId = new byte[RUN_ID_BYTES];
    new SecureRandom().nextBytes(runId);
    this.server =
        new ServerState(
            host,
            engine,
            durability.store(),
            durability,
            network,
            COMMANDS,
            HexFormat.of().formatHex(runId),
            System.nanoTime());
  }

  @Override
  public Session open(Connection connection) {
    Dispatcher dispatcher =
        connection.worker().local(Dispatcher.class, worker -> new Dispatcher(server, worker));
    return new RedisSession(dispatcher, connection);
  }

  @Override
  public byte[] explain(Refusal refusal) {
    String error =
        switch (refusal) {
          case TOO_MANY_CLIENTS -> "ERR max number of clients reached";
          case PROTECTED_MODE ->
              "DENIED Santoku is running in protected mode: it has no password, so it serves only"
                  + " clients on its own machine. Set 'requirepass', or, if no stranger can reach"
                  + " this port, set 'protected-mode no'.";
        };
    return ("-" + error + "\r\n").getBytes(US_ASCII);
  }
}
