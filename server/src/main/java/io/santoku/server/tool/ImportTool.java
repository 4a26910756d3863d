package io.santoku.server.tool;

import io.santoku.engine.disk.Disk;
import io.santoku.engine.durability.Failures;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.inbound.RedisFiles;
import io.santoku.server.config.MigrationSettings;
import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import io.santoku.server.config.SettingsBuilder;
import io.santoku.server.migration.Import;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `santoku import`: runs an [Import].
final class ImportTool extends Tool {
  static final String NAME = "import";

  private static final String HELP =
      """
      Usage: santoku import PATH --dir DIR [--databases N]

      Loads the data of Redis or Valkey into memory and writes it into DIR as one
      snapshot, for a server to start from. DIR must hold none of Santoku's data and not
      be in use. PATH is only read, and is one of:

        an RDB file, such as dump.rdb
        an AOF file, such as appendonly.aof
        a directory of AOF files, such as appendonlydir, or its manifest
        Redis's own dir, in which an AOF counts before an RDB file

        --databases N
            How many databases the server will have; 16 unless given.

      Exit status: 0 if all was imported, 1 if nothing was, 2 for wrong arguments.
      """;

  ImportTool() {
    super(NAME, HELP);
  }

  @Override
  int perform(List<String> words, Console console) throws IOException, UsageException {
    var arguments = Arguments.parse(words, List.of("PATH"), List.of("--dir", "--databases"));
    String named = arguments.options().get("--dir");
    if (named == null) {
      throw new UsageException("--dir is missing");
    }
    Path directory = Arguments.toPath(named);
    Settings settings = settingsFor(arguments.options().get("--databases"));
    RedisFiles source =
        RedisFiles.at(arguments.paths().getFirst(), MigrationSettings.fileNames(settings));
    Disk destination = Directories.createdIfMissing(directory);
    long keys = Import.run(source, settings, RedisDoor.COMMANDS, destination);
    console
        .out()
        .printf(
            "Imported %s from %s into %s.%n",
            Amounts.keysAndSpaces(keys, 0), source.origin(), directory);
    return SUCCESS;
  }

  private static Settings settingsFor(@Nullable String databases) throws UsageException {
    try {
      SettingsBuilder builder = Settings.builder();
      return (databases == null ? builder : builder.set("databases", databases)).build();
    } catch (SettingException wrong) {
      throw new UsageException(Failures.describe(wrong));
    }
  }
}
