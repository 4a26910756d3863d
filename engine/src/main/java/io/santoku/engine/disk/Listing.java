package io.santoku.engine.disk;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// The files of ours in a directory at one moment, oldest first.
///
/// @param nextNumber one that no file has, under any of its names
public record Listing(
    List<DataFile> snapshots,
    List<DataFile> logs,
    List<DataFile> caches,
    List<DataFile> unfinished,
    long nextNumber) {
  public static Listing of(Disk disk) throws IOException {
    var finished = new ArrayList<DataFile>();
    var unfinished = new ArrayList<DataFile>();
    long highest = 0;
    for (String name : disk.list()) {
      DataFile file = DataFile.parse(name);
      if (file == null) {
        continue;
      }
      highest = Math.max(highest, file.number());
      if (name.equals(file.name())) {
        finished.add(file);
      } else if (name.equals(file.unfinishedName())) {
        unfinished.add(file);
      }
    }
    return new Listing(
        ofKind(finished, DataFile.Kind.SNAPSHOT),
        ofKind(finished, DataFile.Kind.LOG),
        ofKind(finished, DataFile.Kind.CACHE),
        unfinished,
        highest + 1);
  }

  /// Whether there is no snapshot and no log.
  public boolean isEmpty() {
    return snapshots.isEmpty() && logs.isEmpty();
  }

  /// The snapshots and the logs together.
  public List<DataFile> finished() {
    return Stream.concat(snapshots.stream(), logs.stream()).sorted().toList();
  }

  /// As [#finished], with the cache files.
  public List<DataFile> readable() {
    return Stream.concat(finished().stream(), caches.stream()).sorted().toList();
  }

  public List<DataFile> logsFrom(long number) {
    return logs.stream().filter(log -> log.number() >= number).toList();
  }

  private static List<DataFile> ofKind(List<DataFile> files, DataFile.Kind kind) {
    return files.stream().filter(file -> file.kind() == kind).sorted().toList();
  }
}
