package io.santoku.server.migration;

import static io.santoku.server.config.SettingCatalog.APPENDONLY;
import static io.santoku.server.config.SettingCatalog.DATABASES;
import static io.santoku.server.config.SettingCatalog.DIR;
import static java.lang.System.Logger.Level.INFO;

import io.santoku.engine.Engine;
import io.santoku.engine.Entry;
import io.santoku.engine.Store;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.Listing;
import io.santoku.engine.durability.Backup;
import io.santoku.engine.durability.Durability;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.SetDirectory;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.engine.durability.SyncMode;
import io.santoku.network.ClientLimits;
import io.santoku.network.Network;
import io.santoku.network.OutputLimit;
import io.santoku.network.Transport;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Configuration;
import io.santoku.redis.command.Host;
import io.santoku.redis.command.ReplicaOf;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.inbound.FileImport;
import io.santoku.redis.inbound.RedisFiles;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.server.config.EncodingSettings;
import io.santoku.server.config.MigrationSettings;
import io.santoku.server.config.ScriptSettings;
import io.santoku.server.config.Settings;
import io.santoku.sql.run.Authority;
import io.santoku.sql.run.SqlService;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;

/// Turns Redis's files into one snapshot, by way of a server that has no port and no log. Nothing
/// is in the directory until all of it is, so an import that fails or is killed can be run again.
public final class Import {
  private static final System.Logger LOG = System.getLogger(Import.class.getName());

  private static final DurabilityPolicy UNLOGGED =
      new DurabilityPolicy(false, SyncMode.NO, List.of(), 0, 0, 1, false);

  private static final OutputLimit NO_LIMIT = new OutputLimit(0, 0, Duration.ZERO);

  private static final ClientLimits NO_CLIENTS =
      new ClientLimits(0, true, Duration.ZERO, Duration.ZERO, Duration.ZERO, 0, NO_LIMIT, NO_LIMIT);

  private Import() {}

  /// Imports what Redis has left in `dir`, if Santoku has nothing there yet.
  public static void atFirstStart(Settings settings, CommandTable commands, Disk disk)
      throws IOException {
    if (!disk.exists()) {
      return;
    }
    Path directory = settings.get(DIR);
    RedisFiles.Names names = MigrationSettings.fileNames(settings);
    if (holdsData(disk) || SetDirectory.isIn(directory)) {
      for (String name : List.of(names.snapshot(), names.logDirectory(), names.log())) {
        if (!name.isEmpty() && Files.exists(directory.resolve(name))) {
          LOG.log(INFO, name + " is left alone: only a first start imports Redis's files");
        }
      }
      return;
    }
    RedisFiles source = RedisFiles.in(directory, names, settings.get(APPENDONLY));
    if (source != null) {
      LOG.log(INFO, "Importing " + source.origin());
      LOG.log(INFO, "Imported " + run(source, settings, commands, disk) + " keys");
    }
  }

  /// Returns how many keys there are.
  public static long run(
      RedisFiles source, Settings settings, CommandTable commands, Disk destination)
      throws IOException {
    Backup.refuseIfIncomplete(destination);
    // Better to hear now than after the load that a server has the directory.
    destination.lock().close();
    if (holdsData(destination)) {
      throw new IOException(destination.describe("") + " already holds data");
    }
    try (var engine = new Engine(InstantSource.system())) {
      var durability =
          new Durability(engine, settings.get(DATABASES), Set.of(), destination, UNLOGGED);
      try (Closeable _ = () -> durability.close(ShutdownMode.SAVE_NOTHING)) {
        Store store = durability.store();
        store.setHoldsDeletions(true);
        store.setEncodings(EncodingSettings.read(settings));
        durability.recover(false);
        try (var network = new Network(store, Transport.NIO, 1, NO_CLIENTS);
            var door =
                new RedisDoor(new BareHost(settings), commands, engine, durability, network)) {
          door.setScriptLimits(0, settings.get(ScriptSettings.LUA_MEMORY_LIMIT));
          FileImport.run(source, door.state());
        }
        durability.snapshot().join();
        return store.keyCount();
      } catch (CompletionException failure) {
        throw new IOException(
            "Cannot write the snapshot: " + Failures.describe(Failures.unwrap(failure)), failure);
      }
    }
  }

  private static boolean holdsData(Disk disk) throws IOException {
    return !Listing.of(disk).readable().isEmpty();
  }

  /// Enough for commands that change keys.
  private record BareHost(Settings settings) implements Host {
    @Override
    public String version() {
      return ServerState.REDIS_VERSION;
    }

    @Override
    public int port() {
      return 0;
    }

    @Override
    public Configuration configuration() {
      return settings.asConfiguration();
    }

    @Override
    public int maxBulkBytes() {
      return Entry.MAX_STRING_BYTES;
    }

    @Override
    public SqlService sql() {
      throw unavailable();
    }

    @Override
    public Authority authority() {
      throw unavailable();
    }

    @Override
    public ReplicaOf replicaOf() {
      throw unavailable();
    }

    @Override
    public void shutDown(ShutdownMode mode) {
      throw unavailable();
    }

    private static ErrorReply unavailable() {
      return new ErrorReply("ERR An import can only change keys and functions");
    }
  }
}
