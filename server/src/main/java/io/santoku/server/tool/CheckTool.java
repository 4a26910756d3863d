package io.santoku.server.tool;

import static io.santoku.server.config.SettingCatalog.DATABASES;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.durability.Backup;
import io.santoku.engine.durability.FileReport;
import io.santoku.engine.durability.Inspection;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;

/// `santoku check`: prints an [Inspection].
final class CheckTool extends Tool {
  static final String NAME = "check";

  private static final String HELP =
      """
      Usage: santoku check DIR

      Reads every data file in DIR. Prints what each holds, when databases were
      flushed, any damage, and whether a server would start. It changes nothing and
      takes no lock, so a server may be running. Times are in UTC.

      Exit status: 0 if nothing is damaged, 1 if something is or DIR cannot be read,
      2 for wrong arguments.
      """;

  CheckTool() {
    super(NAME, HELP);
  }

  @Override
  int perform(List<String> words, Console console) throws IOException, UsageException {
    Disk disk =
        Directories.existing(Arguments.parse(words, List.of("DIR"), List.of()).paths().getFirst());
    Backup.refuseIfIncomplete(disk);
    Inspection.Report report = Inspection.of(disk);
    report.files().forEach(file -> print(file, console.out()));
    boolean sound = report.problem() == null;
    console.out().println((sound ? "Nothing is damaged. " : "There is damage. ") + verdict(report));
    return sound ? SUCCESS : FAILURE;
  }

  private static void print(FileReport file, PrintStream out) {
    out.printf("%-27s %12d bytes  %s%n", file.file().name(), file.bytes(), contents(file));
    long unlisted = file.flushCount() - file.lastFlushes().size();
    if (unlisted > 0) {
      out.println("  earlier flushes not listed: " + unlisted);
    }
    for (FileReport.Flush flush : file.lastFlushes()) {
      List<Integer> databases = flush.databases();
      out.printf(
          "  flush of %s at %s; to undo it, restore --until %s%n",
          databases.size() == 1
              ? "database " + databases.getFirst()
              : Amounts.count(databases.size(), "database"),
          Times.print(flush.timeMillis()),
          Times.print(flush.timeMillis() - 1));
    }
    file.notices().forEach(notice -> out.println("  notice: " + notice));
    file.damage().forEach(damage -> out.println("  DAMAGE: " + damage));
  }

  private static String contents(FileReport file) {
    boolean isLog = file.file().kind() == DataFile.Kind.LOG;
    String records =
        isLog
            ? Amounts.count(file.records(), "transaction")
            : Amounts.keysAndSpaces(file.records(), file.spaces());
    if (file.firstMillis() == 0) {
      return records;
    }
    String first = Times.print(file.firstMillis());
    return records
        + (isLog ? " from " + first + " to " + Times.print(file.lastMillis()) : " at " + first);
  }

  private static String verdict(Inspection.Report report) {
    if (report.obstacle() != null) {
      return "A server would not start without --force-recovery yes: " + report.obstacle() + ".";
    }
    DataFile snapshot = report.startsFrom();
    int databases = report.databasesNeeded();
    boolean hasLogs =
        report.files().stream().anyMatch(file -> file.file().kind() == DataFile.Kind.LOG);
    String withoutSnapshot = hasLogs ? "from the logs alone" : "with no durable data";
    return "A server would start "
        + (snapshot == null ? withoutSnapshot : "from " + snapshot.name())
        + (databases > DATABASES.defaultValue() ? ", given --databases " + databases + "." : ".");
  }
}
