package io.santoku.redis.inbound;

import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.redis.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The files that add up to one Redis's data, in the order in which they are loaded.
///
/// @param origin the RDB file, the AOF file, or the manifest that lists several
/// @param isLog whether they are AOF files, which may begin with an RDB file
public record RedisFiles(Path origin, List<Path> files, boolean isLog) {
  /// What Redis calls its files: `dbfilename`, `appenddirname` and `appendfilename`.
  public record Names(String snapshot, String logDirectory, String log) {}

  private static final System.Logger LOG = System.getLogger(RedisFiles.class.getName());
  private static final String MANIFEST = ".manifest";
  private static final long MAX_MANIFEST_BYTES = 16 << 20;

  /// What Redis would load from its `dir`, or null if there is nothing. Where it would pass over
  /// the only files there are, those count.
  ///
  /// @param prefersLog as `appendonly`
  public static @Nullable RedisFiles in(Path directory, Names names, boolean prefersLog)
      throws IOException {
    Path snapshotFile = directory.resolve(names.snapshot);
    RedisFiles snapshot = Files.exists(snapshotFile) ? single(snapshotFile, false) : null;
    RedisFiles log = logIn(directory, names);
    if (snapshot == null || log == null) {
      return log == null ? snapshot : log;
    }
    RedisFiles chosen = prefersLog ? log : snapshot;
    RedisFiles other = prefersLog ? snapshot : log;
    String comparison = chosen.describeAge() + ", and " + other.describeAge();
    if (!prefersLog && snapshot.changedAt().isBefore(log.changedAt())) {
      throw new IOException(
          "appendonly is no, but the RDB file is older than the AOF: "
              + comparison
              + ". Set appendonly yes, or name one of them to santoku import.");
    }
    LOG.log(WARNING, "Only the first of these is imported: " + comparison);
    return chosen;
  }

  /// A file of any of the three kinds, a directory with a manifest, or Redis's `dir`.
  public static RedisFiles at(Path path, Names names) throws IOException {
    if (!Files.exists(path)) {
      throw new IOException(path + " does not exist");
    } else if (!Files.isDirectory(path)) {
      String name = path.toString();
      return name.endsWith(MANIFEST) ? listedIn(path) : single(path, !name.endsWith(".rdb"));
    }
    List<Path> manifests = manifestsIn(path);
    if (manifests.size() > 1) {
      throw new IOException(path + " has several manifests; name one of them");
    }
    RedisFiles found = manifests.isEmpty() ? in(path, names, true) : listedIn(manifests.getFirst());
    if (found == null) {
      throw new IOException(
          "%s has no %s, %s or %s".formatted(path, names.snapshot, names.log, names.logDirectory));
    }
    return found;
  }

  private static RedisFiles single(Path file, boolean isLog) {
    return new RedisFiles(file, List.of(file), isLog);
  }

  private static @Nullable RedisFiles logIn(Path directory, Names names) throws IOException {
    Path parts = directory.resolve(names.logDirectory);
    Path manifest = parts.resolve(names.log + MANIFEST);
    Path whole = directory.resolve(names.log);
    if (Files.exists(manifest)) {
      RedisFiles listed = listedIn(manifest);
      // Redis writes the manifest before it moves an old server's file in beside it.
      boolean isHalfMoved =
          listed.files.equals(List.of(parts.resolve(names.log)))
              && !Files.exists(parts.resolve(names.log));
      return isHalfMoved ? single(whole, true) : listed;
    } else if (Files.exists(whole)) {
      return single(whole, true);
    } else if (Files.isDirectory(parts)) {
      try (Stream<Path> entries = Files.list(parts)) {
        if (entries.findAny().isPresent()) {
          throw new IOException(
              manifest + " is missing, though there are files beside it; check appendfilename");
        }
      }
    }
    return null;
  }

  private static List<Path> manifestsIn(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.filter(entry -> entry.toString().endsWith(MANIFEST)).toList();
    }
  }

  /// Each line is pairs of words, such as `file appendonly.aof.1.base.rdb seq 1 type b`. The types
  /// are the base, an increment, and history that is no longer needed.
  private static RedisFiles listedIn(Path manifest) throws IOException {
    if (Files.size(manifest) > MAX_MANIFEST_BYTES) {
      throw new IOException(manifest + " is too long to be a manifest");
    }
    var files = new ArrayList<Path>();
    boolean hasBase = false;
    for (String line : Files.readAllLines(manifest, ISO_8859_1)) {
      if (line.isBlank() || line.startsWith("#")) {
        continue;
      }
      Map<String, String> fields = fieldsOf(line);
      String name = fields.getOrDefault("file", "");
      String type = fields.getOrDefault("type", "");
      if (!name.matches("[^/\0]+") || !type.matches(hasBase ? "[ih]" : "[bih]")) {
        throw new IOException(
            manifest + " has a bad line: " + UnusableDataException.printable(line));
      } else if (type.equals("b")) {
        files.addFirst(manifest.resolveSibling(name));
        hasBase = true;
      } else if (type.equals("i")) {
        files.add(manifest.resolveSibling(name));
      }
    }
    if (files.isEmpty()) {
      throw new IOException(manifest + " lists no file");
    }
    return new RedisFiles(manifest, List.copyOf(files), true);
  }

  private static Map<String, String> fieldsOf(String line) {
    List<byte[]> words = Words.split(line.getBytes(ISO_8859_1));
    var fields = new HashMap<String, String>();
    for (int i = 0; words != null && i + 1 < words.size(); i += 2) {
      fields.put(new String(words.get(i), UTF_8), new String(words.get(i + 1), UTF_8));
    }
    return fields;
  }

  private Instant changedAt() throws IOException {
    return Files.getLastModifiedTime(files.getLast()).toInstant();
  }

  private String describeAge() throws IOException {
    return origin + " was last written at " + changedAt().truncatedTo(ChronoUnit.SECONDS);
  }
}
