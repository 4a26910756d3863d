package io.santoku.cluster.copy;

import io.santoku.cluster.member.Directories;
import io.santoku.cluster.member.Fields;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Placement;
import io.santoku.engine.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A node's directory of shards: a directory `SHARD-NUMBER` for each [Copy], and a file that says
/// who the node is. For one thread, though any may ask for the ids.
///
/// That file also has the epoch of the last placement for which a copy was made or deleted. An
/// earlier placement is never acted on, and a copy no later than it is never made. So each copy is
/// empty only once, however the node crashes.
public final class CopyFiles {
  private static final String NODE_FILE = "node";
  private static final int FORMAT = 1;
  private static final int ID_BYTES = 20;
  private static final Pattern COPY_NAME = Pattern.compile("(\\d{1,4})-(\\d{1,10})");

  private final Path directory;
  private final String nodeId;
  private volatile String clusterId = "";
  private int epoch;
  private boolean isWritten;

  /// It changes nothing on the disk.
  public CopyFiles(Path directory) throws IOException {
    this.directory = directory;
    Path file = directory.resolve(NODE_FILE);
    isWritten = Files.exists(file);
    if (!isWritten && !list().isEmpty()) {
      throw new IOException(
          (directory + " has shards, but has lost its file " + NODE_FILE)
              + ". Move the directory away, and this node gets its copies afresh");
    } else if (!isWritten) {
      nodeId = newId();
      return;
    }
    try {
      var in = new Fields(Files.readAllBytes(file));
      if (in.integer() != FORMAT) {
        throw new IOException(file + " is in a later format. Use a newer Santoku.");
      }
      nodeId = in.text();
      clusterId = in.text();
      epoch = in.integer();
    } catch (IllegalArgumentException | NoSuchElementException e) {
      throw new IOException(file + " is damaged", e);
    }
  }

  /// Forty hex digits.
  public static String newId() {
    var bytes = new byte[ID_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  public String nodeId() {
    return nodeId;
  }

  /// Empty until a cluster has taken the node in.
  public String clusterId() {
    return clusterId;
  }

  /// Before the id is told to any other node.
  void open() throws IOException {
    if (!isWritten) {
      Files.createDirectories(directory);
      new LocalDisk(Objects.requireNonNull(directory.getParent())).syncDirectory();
      write(clusterId, epoch);
    }
  }

  Path directory() {
    return directory;
  }

  int epoch() {
    return epoch;
  }

  Path pathOf(int shard, Copy copy) {
    return directory.resolve(shard + "-" + copy.number());
  }

  boolean has(int shard, Copy copy) {
    return Files.isDirectory(pathOf(shard, copy).resolve("log"));
  }

  /// It is durable after [#note].
  void create(int shard, Copy copy) throws IOException {
    Files.createDirectories(pathOf(shard, copy).resolve("log"));
    new LocalDisk(pathOf(shard, copy)).syncDirectory();
  }

  /// After that placement's copies have been created, and before any is started or deleted.
  void note(Placement placement) throws IOException {
    new LocalDisk(directory).syncDirectory();
    write(placement.clusterId(), placement.epoch());
  }

  /// The directories of all copies, whole or not.
  List<Path> list() throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.list(directory)) {
      return paths
          .filter(path -> COPY_NAME.matcher(path.getFileName().toString()).matches())
          .toList();
    }
  }

  private void write(String cluster, int latest) throws IOException {
    Directories.replace(directory, NODE_FILE, Fields.encode(FORMAT, nodeId, cluster, latest));
    isWritten = true;
    clusterId = cluster;
    epoch = latest;
  }
}
