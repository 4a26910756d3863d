package io.santoku.wire.durability;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/// Looks at and spoils the files of a data directory.
public final class DataFiles {
  /// Inside the first frame's payload.
  private static final int EARLY_OFFSET = 86;

  private DataFiles() {}

  public static List<Path> snapshots(Path directory) throws IOException {
    return endingIn(directory, ".snapshot");
  }

  public static List<Path> logs(Path directory) throws IOException {
    return endingIn(directory, ".wal");
  }

  static void copy(Path from, Path to) throws IOException {
    for (Path file : endingIn(from, "")) {
      Files.copy(file, to.resolve(file.getFileName()));
    }
  }

  /// Every name and every byte.
  static Map<Path, String> contents(Path directory) throws IOException {
    var contents = new TreeMap<Path, String>();
    for (Path file : endingIn(directory, "")) {
      contents.put(file, HexFormat.of().formatHex(Files.readAllBytes(file)));
    }
    return contents;
  }

  public static void damageFirstFrame(Path file) throws IOException {
    try (var opened = new RandomAccessFile(file.toFile(), "rw")) {
      opened.seek(EARLY_OFFSET);
      int original = opened.read();
      opened.seek(EARLY_OFFSET);
      opened.write(~original);
    }
  }

  private static List<Path> endingIn(Path directory, String suffix) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
