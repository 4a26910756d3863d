package io.santoku.server.tool;

import static io.santoku.server.config.SettingCatalog.MAX_DATABASES;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.durability.Restore;
import io.santoku.redis.rdb.RdbExport;
import io.santoku.redis.rdb.RdbTarget;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `santoku export`: writes a data directory as an RDB file.
final class ExportTool extends Tool {
  static final String NAME = "export";

  private static final String VERSION = "--rdb-version";

  private static final String HELP =
      """
      Usage: santoku export DIR FILE [--rdb-version N]

      Writes the keys and function libraries in the data directory DIR as the RDB file
      FILE, which Redis and Valkey load. DIR is only read, and a server may be using
      it. The data is loaded into memory first. What the file cannot hold is named.

        --rdb-version N
            Write this version, from 6 (Redis 2.6) to 14 (Redis 8.8), or 80 (Valkey 9).
            Without it, the file has the oldest of Redis's that holds the data. Valkey
            loads those up to 11, and needs 80 for the deadlines of hash fields.

      Exit status: 0 if the file is written, 1 if not, 2 for wrong arguments.
      """;

  /// Later versions are Redis's or Valkey's alone.
  private static final int NEWEST_SHARED_VERSION = 11;

  ExportTool() {
    super(NAME, HELP);
  }

  @Override
  int perform(List<String> words, Console console) throws IOException, UsageException {
    var arguments = Arguments.parse(words, List.of("DIR", "FILE"), List.of(VERSION));
    RdbTarget target = targetOf(arguments.options().get(VERSION));
    Disk source = Directories.existing(arguments.paths().getFirst());
    Path file = arguments.paths().getLast();
    Path directory = file.toAbsolutePath().resolveSibling(".").normalize();
    Disk destination = Directories.existing(directory);
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException(file + " is not an ordinary file");
    }
    try (var engine = new Engine(InstantSource.system())) {
      Store store = engine.openStore(MAX_DATABASES, null);
      boolean hasCache = Restore.intoMemory(source, engine, store);
      RdbExport.Result result = write(store, target, file, directory);
      destination.syncDirectory();
      report(result, target, file, console);
      if (hasCache) {
        console.errors().println("Left out: the databases that are not durable");
      }
    }
    return SUCCESS;
  }

  private static RdbExport.Result write(Store store, RdbTarget target, Path file, Path directory)
      throws IOException {
    Path draft = Files.createTempFile(directory, ".santoku-", ".tmp");
    try (var channel = FileChannel.open(draft, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      RdbExport.Result result =
          RdbExport.write(store, target, channel, directory, RdbExport.Watcher.NONE);
      channel.force(true);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      return result;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void report(
      RdbExport.Result result, RdbTarget target, Path file, Console console) {
    console
        .out()
        .printf(
            "Wrote %d keys to %s, as %d bytes of RDB version %d.%n",
            result.keys(), file, result.bytes(), result.version());
    if (!target.isExact() && result.version() > NEWEST_SHARED_VERSION) {
      console.out().println("Hash fields have deadlines, so for Valkey give " + VERSION + " 80.");
    }
    result.omissions().forEach(omission -> console.errors().println("Left out: " + omission));
  }

  private static RdbTarget targetOf(@Nullable String version) throws UsageException {
    if (version == null) {
      return RdbTarget.oldest(false);
    }
    RdbTarget target =
        version.matches("[0-9]{1,4}") ? RdbTarget.exactly(Integer.parseInt(version)) : null;
    if (target == null) {
      throw new UsageException(VERSION + " must be from 6 to 14, or 80");
    }
    return target;
  }
}
