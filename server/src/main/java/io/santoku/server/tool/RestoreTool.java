package io.santoku.server.tool;

import static io.santoku.server.config.SettingCatalog.MAX_DATABASES;

import io.santoku.engine.disk.Disk;
import io.santoku.engine.durability.Restore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// `santoku restore`: runs a [Restore].
final class RestoreTool extends Tool {
  static final String NAME = "restore";

  private static final String HELP =
      """
      Usage: santoku restore BACKUP DIR [--until TIME]

      Loads BACKUP into memory and writes it into DIR as one snapshot, for a server to
      start from. DIR must hold no data and not be in use. BACKUP is only read, and may
      be a server's own directory, even while it runs.

        --until TIME
            Leave out what was written after TIME, which is ISO 8601 with an offset
            (2026-03-01T14:30:00.250+01:00) or Unix milliseconds (1772371800250).
            santoku check gives the times that the files cover, and those of flushes.

      Exit status: 0 if the data was restored, 1 if not, 2 for wrong arguments.
      """;

  RestoreTool() {
    super(NAME, HELP);
  }

  @Override
  int perform(List<String> words, Console console) throws IOException, UsageException {
    var arguments = Arguments.parse(words, List.of("BACKUP", "DIR"), List.of("--until"));
    String until = arguments.options().get("--until");
    long untilMillis = until == null ? Restore.TO_THE_END : Times.parseMillis(until);
    Disk source = Directories.existing(arguments.paths().getFirst());
    Path directory = arguments.paths().getLast();

    Restore.Result result =
        Restore.run(source, Directories.createdIfMissing(directory), untilMillis, MAX_DATABASES);
    console
        .out()
        .printf(
            "Restored %s into %s%s.%n",
            Amounts.keysAndSpaces(result.keys(), result.spaces()),
            directory,
            result.reachedMillis() == 0 ? "" : ", as of " + Times.print(result.reachedMillis()));
    return SUCCESS;
  }
}
