package io.santoku.redis.command;

import io.santoku.redis.protocol.Request;
import io.santoku.redis.stats.KeyHeat;
import io.santoku.redis.stats.Monitors;

/// Tells the server's [Monitors] of a command that a client has run.
final class Onlookers {
  private Onlookers() {}

  static void countKeys(Client client, Command command, Request arguments) {
    ServerState server = client.server();
    KeyHeat heat = server.monitors().runningHeat(server.store().clock().millis());
    if (heat != null) {
      command.forEachKey(
          arguments, (index, _) -> heat.count(client.database, arguments.slice(index)));
    }
  }

  static void show(Client client, Command command, Request arguments, boolean byScript) {
    ServerState server = client.server();
    Monitors monitors = server.monitors();
    if (monitors.anyClient()) {
      monitors.show(
          command.name(),
          arguments,
          client.connection,
          byScript,
          client.database,
          server.store().clock().instant());
    }
  }
}
