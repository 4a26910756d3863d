package io.santoku.server;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Comparator.reverseOrder;

import io.santoku.console.host.Backups.StoredBackup;
import io.santoku.engine.disk.LocalDisk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The subdirectories of `backup-dir` that are named as backups. Nothing else there is touched.
///
/// A backup's name is the time at which it was begun. It ends in `.partial` until the backup is
/// whole, and again while that is being deleted.
record BackupShelf(Path home) {
  private static final String PARTIAL = ".partial";
  private static final DateTimeFormatter NAME =
      DateTimeFormatter.ofPattern("'backup-'uuuuMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);

  /// Newest first.
  List<StoredBackup> list(int limit) throws IOException {
    if (!Files.exists(home)) {
      return List.of();
    }
    return new LocalDisk(home)
        .list().stream()
            .sorted(reverseOrder())
            .flatMap(name -> Stream.ofNullable(describe(name)))
            .limit(limit)
            .toList();
  }

  /// The name may be a client's, so only those of backups lead anywhere.
  StoredBackup find(String name) throws IOException {
    StoredBackup backup = describe(name);
    if (backup == null) {
      throw new IOException("There is no such backup");
    }
    return backup;
  }

  String unusedName(Instant now) {
    Instant time = now;
    while (Files.exists(home.resolve(NAME.format(time)))
        || Files.exists(partial(NAME.format(time)))) {
      time = time.plusMillis(1);
    }
    return NAME.format(time);
  }

  /// Where a backup is while it is not whole.
  Path partial(String name) {
    return home.resolve(wholeName(name) + PARTIAL);
  }

  void markWhole(String name) throws IOException {
    rename(name + PARTIAL, name);
  }

  void markPartial(String name) throws IOException {
    rename(name, name + PARTIAL);
  }

  void deletePartial(String name) throws IOException {
    if (Files.isDirectory(partial(name), NOFOLLOW_LINKS)) {
      var files = new LocalDisk(partial(name));
      for (String file : files.list()) {
        files.delete(file);
      }
      Files.delete(partial(name));
    }
  }

  static String wholeName(String name) {
    return name.endsWith(PARTIAL) ? name.substring(0, name.length() - PARTIAL.length()) : name;
  }

  /// Of the files directly in a directory, any of which may be going away.
  static long bytesIn(Path directory) {
    File[] files = directory.toFile().listFiles(File::isFile);
    return files == null ? 0 : Stream.of(files).mapToLong(File::length).sum();
  }

  private void rename(String name, String newName) throws IOException {
    var disk = new LocalDisk(home);
    disk.rename(name, newName);
    disk.syncDirectory();
  }

  private @Nullable StoredBackup describe(String name) {
    long madeAtMillis;
    try {
      madeAtMillis = NAME.parse(wholeName(name), Instant::from).toEpochMilli();
    } catch (DateTimeParseException | ArithmeticException _) {
      return null;
    }
    Path path = home.resolve(name);
    return Files.isDirectory(path, NOFOLLOW_LINKS)
        ? new StoredBackup(
            name, path.toString(), madeAtMillis, bytesIn(path), !name.endsWith(PARTIAL))
        : null;
  }
}
