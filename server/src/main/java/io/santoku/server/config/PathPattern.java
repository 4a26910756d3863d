package io.santoku.server.config;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.PatternSyntaxException;

/// Expands `*`, `?` and `[...]` in a path, as a shell does.
final class PathPattern {
  private PathPattern() {}

  /// The existing paths that match, sorted. A path without wildcards comes back, existing or not.
  static List<Path> expand(Path directory, Path pattern) throws IOException, BadValueException {
    if (!hasWildcard(pattern.toString())) {
      return List.of(directory.resolve(pattern));
    }
    List<Path> matches = List.of(pattern.isAbsolute() ? pattern.getRoot() : directory);
    for (int i = 0; i < pattern.getNameCount(); i++) {
      List<Path> deeper = new ArrayList<>();
      for (Path parent : matches) {
        if (Files.isDirectory(parent)) {
          deeper.addAll(matchingChildren(parent, pattern.getName(i).toString()));
        }
      }
      matches = deeper;
    }
    return matches;
  }

  private static List<Path> matchingChildren(Path parent, String pattern)
      throws IOException, BadValueException {
    if (!hasWildcard(pattern)) {
      Path child = parent.resolve(pattern);
      return Files.exists(child) ? List.of(child) : List.of();
    }
    List<Path> matches = new ArrayList<>();
    // Braces are special to Java's globs only.
    try (DirectoryStream<Path> children =
        Files.newDirectoryStream(parent, pattern.replace("{", "\\{"))) {
      for (Path child : children) {
        if (pattern.startsWith(".") || !child.getFileName().toString().startsWith(".")) {
          matches.add(child);
        }
      }
    } catch (PatternSyntaxException e) {
      throw new BadValueException("bad pattern: " + e.getDescription());
    }
    Collections.sort(matches);
    return matches;
  }

  private static boolean hasWildcard(String text) {
    return text.contains("*") || text.contains("?") || text.contains("[");
  }
}
