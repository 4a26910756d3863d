package io.santoku.cluster.replica;

import io.santoku.engine.Store;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Listing;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.LoadProgress;
import io.santoku.engine.durability.SnapshotFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// The snapshot that a rebuild starts from. It keeps a link of its own to the file, which Raft
/// moves and deletes as it likes. The [Machine]'s monitor guards it.
final class BaseSnapshot {
  private final LoadProgress progress;
  private Path directory;
  private long index;
  private volatile long bytes;

  BaseSnapshot(Path directory, LoadProgress progress) {
    this.directory = directory;
    this.progress = progress;
  }

  /// Of the last entry that it is sure to hold.
  long index() {
    return index;
  }

  /// Any thread may ask.
  long bytes() {
    return bytes;
  }

  /// As a set starts: with no data.
  void startIn(Path next) throws IOException {
    directory = next;
    clear();
  }

  private void clear() throws IOException {
    index = 0;
    bytes = 0;
    var disk = new LocalDisk(Files.createDirectories(directory));
    for (String name : disk.list()) {
      disk.delete(name);
    }
  }

  /// Takes the snapshot in a directory of Raft's.
  void adopt(Path source, long lastIndex) throws IOException {
    List<DataFile> files = Listing.of(new LocalDisk(source)).snapshots();
    if (files.size() != 1) {
      throw new IOException(source + " does not hold one snapshot");
    }
    String name = files.getFirst().name();
    clear();
    bytes = Files.size(Files.createLink(directory.resolve(name), source.resolve(name)));
    index = lastIndex;
  }

  /// Empties the store.
  void unload(Store store, Runnable whenEmpty) throws IOException {
    clear();
    load(store, whenEmpty);
  }

  /// Replaces the store's data, and returns where that then stands.
  SnapshotFiles.Stamp load(Store store, Runnable whenEmpty) throws IOException {
    SnapshotFiles.Stamp stamp =
        SnapshotFiles.replaceData(store, new LocalDisk(directory), progress, whenEmpty);
    if (stamp == null && index > 0) {
      throw new IOException(directory + " has lost its snapshot");
    }
    return stamp == null ? new SnapshotFiles.Stamp(0, 0) : stamp;
  }
}
