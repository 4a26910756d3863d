package io.santoku.server.tool;

import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.SetDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// Opens the directories that a tool is given.
public final class Directories {
  private Directories() {}

  static Disk existing(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      throw new IOException(
          directory + (Files.exists(directory) ? " is not a directory" : " does not exist"));
    }
    SetDirectory.refuseIfIn(directory);
    return new LocalDisk(directory);
  }

  /// Whatever it has to create will survive a loss of power.
  public static Disk createdIfMissing(Path directory) throws IOException {
    if (!Files.exists(directory)) {
      LocalDisk.createDurably(directory);
    }
    return existing(directory);
  }
}
