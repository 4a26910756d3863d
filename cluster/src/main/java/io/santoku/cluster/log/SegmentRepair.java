package io.santoku.cluster.log;

import com.alipay.sofa.jraft.entity.LogEntry;
import io.santoku.engine.disk.DamageException;
import io.santoku.engine.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// Makes again, at a start, the writes of which the [SharedLog] has copies.
///
/// That needs no knowledge of how the groups' logs were cut since: no place in a segment is written
/// twice, and what is void there stays so. A segment that is gone is passed over, and so is one
/// with a damaged header, which only its own group need fail for.
final class SegmentRepair implements Closeable {
  private final Function<String, Disk> directories;
  private final Map<Redo.Target, Optional<Disk.File>> segments = new HashMap<>();

  private SegmentRepair(Function<String, Disk> directories) {
    this.directories = directories;
  }

  /// Returns once the segments are synced.
  static void replay(SegmentLog copies, Function<String, Disk> directories) throws IOException {
    try (var repair = new SegmentRepair(directories)) {
      for (long index = copies.getFirstLogIndex(); index < copies.nextIndex(); index++) {
        LogEntry copy = copies.getEntry(index);
        if (copy == null) {
          throw new IOException("Cannot read entry " + index + " of the shards' shared log");
        }
        repair.write(Redo.read(copy.getData()));
      }
      for (Disk.File file : repair.files()) {
        file.sync();
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Disk.File file : files()) {
      file.close();
    }
  }

  private Iterable<Disk.File> files() {
    return segments.values().stream().flatMap(Optional::stream).toList();
  }

  private void write(Redo redo) throws IOException {
    Optional<Disk.File> file = segments.get(redo.target());
    if (file == null) {
      file = open(redo.target());
      segments.put(redo.target(), file);
    }
    if (file.isPresent()) {
      file.get().write(redo.offset(), redo.bytes());
    }
  }

  private Optional<Disk.File> open(Redo.Target target) throws IOException {
    Disk disk = directories.apply(target.directory());
    try {
      SegmentHeader header = SegmentHeader.read(disk, target.number());
      return header.salt() == target.salt()
          ? Optional.of(disk.openToWrite(header.name()))
          : Optional.empty();
    } catch (NoSuchFileException | DamageException _) {
      return Optional.empty();
    }
  }
}
