package io.santoku.cluster.member;

import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// What a node does with its own small files and directories.
public final class Directories {
  private Directories() {}

  /// A crash leaves either the old file or the new.
  public static void replace(Path directory, String name, byte[] content) throws IOException {
    String unfinished = name + ".tmp";
    var disk = new LocalDisk(directory);
    disk.delete(unfinished);
    try (Disk.File file = disk.create(unfinished)) {
      file.write(0, ByteBuffer.wrap(content));
      file.sync();
    }
    disk.rename(unfinished, name);
    disk.syncDirectory();
  }

  public static void deleteTree(Path root) throws IOException {
    if (Files.exists(root)) {
      try (Stream<Path> tree = Files.walk(root)) {
        for (Path path : tree.toList().reversed()) {
          Files.delete(path);
        }
      }
    }
  }
}
