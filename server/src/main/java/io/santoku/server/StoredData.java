package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.DATABASES;
import static io.santoku.server.config.SettingCatalog.FORCE_RECOVERY;

import io.santoku.engine.Engine;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.durability.Backup;
import io.santoku.engine.durability.Durability;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.redis.command.CommandTable;
import io.santoku.server.config.DatabaseSettings;
import io.santoku.server.config.RaftSettings;
import io.santoku.server.config.Settings;
import io.santoku.server.migration.Import;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The data that a [Server] is built around, while it loads.
///
/// @param set null unless the server is a member of a replica set or a cluster
/// @param isSmall whether to load it before the ports open, so that no client is told to come back
record StoredData(
    Engine engine,
    Persistence persistence,
    @Nullable SetService set,
    Loading loading,
    boolean isSmall) {
  private static final long SMALL_BYTES = 4 << 20;

  /// Checks the directory, imports Redis's files at a first start, and begins to load.
  static StoredData open(
      Settings settings, CommandTable commands, Supplier<Engine> engines, Disk disk)
      throws IOException {
    Backup.refuseIfIncomplete(disk);
    boolean isMember = settings.get(RaftSettings.RAFT_PORT) != 0;
    Startup.checkTopology(settings, isMember);
    Import.atFirstStart(settings, commands, disk);
    boolean isSmall = !isMember && Durability.storedBytes(disk) <= SMALL_BYTES;
    Engine engine = engines.get();
    try {
      SetService set = isMember ? new SetService(settings, engine, disk) : null;
      Persistence persistence =
          set != null
              ? set.persistence()
              : new Durability(
                  engine,
                  settings.get(DATABASES),
                  DatabaseSettings.nonDurable(settings),
                  disk,
                  LiveSettings.durabilityPolicy(settings));
      Loading loading = Loading.begin(persistence, settings.get(FORCE_RECOVERY));
      return new StoredData(engine, persistence, set, loading, isSmall);
    } catch (IOException | RuntimeException failure) {
      engine.close();
      throw failure;
    }
  }

  /// If no server could be built around it.
  void abandon() throws IOException {
    loading.cancel();
    try (engine) {
      persistence.close(ShutdownMode.SAVE_CACHE);
    }
  }
}
