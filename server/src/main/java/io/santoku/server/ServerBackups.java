package io.santoku.server;

import io.santoku.console.host.Backups;

/// Makes backups for the console.
record ServerBackups(ServerParts server) implements Backups, AutoCloseable {
  @Override
  public void close() {}
}
