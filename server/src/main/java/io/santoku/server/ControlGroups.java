package io.santoku.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/// Reads the limit that Linux puts on this process's memory. The JVM tells it only through JMX,
/// whose classes would slow every start and then stay in memory.
///
/// @param root where `proc` and `sys` are
record ControlGroups(Path root) {
  static final long NO_LIMIT = Long.MAX_VALUE;

  long memoryLimitBytes() {
    Path mounts = root.resolve("sys/fs/cgroup");
    long bytes = NO_LIMIT;
    try {
      for (String line : Files.readAllLines(root.resolve("proc/self/cgroup"))) {
        // It is `number:controllers:/group`, and version 2 names no controller.
        String[] fields = line.split(":", 3);
        if (fields.length == 3 && fields[1].isEmpty()) {
          bytes = Math.min(bytes, lowest(mounts, fields[2], "memory.max"));
        } else if (fields.length == 3 && List.of(fields[1].split(",", -1)).contains("memory")) {
          bytes =
              Math.min(bytes, lowest(mounts.resolve("memory"), fields[2], "memory.limit_in_bytes"));
        }
      }
    } catch (IOException | InvalidPathException _) {
      // This system has no control groups, or hides them.
    }
    return bytes;
  }

  /// Every group above counts too. A container may see only its own, as the top one.
  private static long lowest(Path mount, String group, String file) {
    long bytes = NO_LIMIT;
    for (Path directory = Path.of(mount.toString(), group).normalize();
        directory != null && directory.startsWith(mount);
        directory = directory.getParent()) {
      bytes = Math.min(bytes, read(directory.resolve(file)));
    }
    return bytes;
  }

  private static long read(Path file) {
    try {
      return Long.parseLong(Files.readString(file).strip());
    } catch (IOException | NumberFormatException missingOrMax) {
      return NO_LIMIT;
    }
  }
}
