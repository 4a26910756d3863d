package io.santoku.engine.durability;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.memory.Allocator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// Copies a data directory, which a server may be using. The copy is a data directory too. A
/// [CacheFile] is left out, as it would be stale by the time that the copy was needed.
///
/// A marker file stands in the destination from before the first byte is copied until the last is
/// synced and verified, so an interrupted copy cannot pass for a smaller store.
public final class Backup {
  private static final String MARKER = "santoku-backup.incomplete";

  /// The root of an otherwise empty file system has it.
  private static final String LOST_AND_FOUND = "lost+found";

  private static final int CHUNK_BYTES = 1 << 20;

  private Backup() {}

  /// Returns what the copy holds. The destination must be empty, and a failure leaves it so.
  public static Inspection.Report copy(Disk source, Disk destination) throws IOException {
    refuseIfIncomplete(source);
    try (var frozen = FrozenDirectory.of(source);
        var _ = destination.lock()) {
      frozen.requireDurableData();
      requireEmpty(destination);
      List<DataFile> files = filesWorthCopying(frozen);
      destination.create(MARKER).close();
      Inspection.Report report;
      try {
        destination.syncDirectory();
        for (DataFile file : files) {
          copyFile(frozen, destination, file.name());
        }
        destination.syncDirectory();
        report = verify(destination);
      } catch (IOException failure) {
        discard(destination, files, failure);
        throw failure;
      }
      destination.delete(MARKER);
      destination.syncDirectory();
      return report;
    }
  }

  public static void requireEmpty(Disk destination) throws IOException {
    if (!destination.list().stream().allMatch(LOST_AND_FOUND::equals)) {
      throw new IOException(destination.describe("") + " is not empty");
    }
  }

  /// For whoever is about to trust a directory.
  public static void refuseIfIncomplete(Disk disk) throws IOException {
    if (disk.list().contains(MARKER)) {
      throw new IOException(disk.describe("") + " is a backup that was not finished");
    }
  }

  private static List<DataFile> filesWorthCopying(FrozenDirectory source) throws IOException {
    var files = new ArrayList<>(source.listing().finished());
    try (var allocator = new Allocator()) {
      files.removeAll(Recovery.findOrphans(source, source.listing(), allocator));
    }
    return files;
  }

  private static void copyFile(Disk source, Disk destination, String name) throws IOException {
    ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
    try (Disk.File from = source.openToRead(name);
        Disk.File to = destination.create(name)) {
      long offset = 0;
      do {
        from.read(offset, chunk.clear());
        to.write(offset, chunk.flip());
        offset += chunk.limit();
      } while (chunk.limit() == CHUNK_BYTES);
      to.sync();
    }
  }

  private static Inspection.Report verify(Disk copy) throws IOException {
    Inspection.Report report = Inspection.of(copy);
    String problem = report.problem();
    if (problem != null) {
      throw new IOException("The copy is not sound; check the original. " + problem);
    }
    return report;
  }

  private static void discard(Disk destination, List<DataFile> files, IOException reason) {
    try {
      for (DataFile file : files) {
        destination.delete(file.name());
      }
      destination.syncDirectory();
      destination.delete(MARKER);
    } catch (IOException failure) {
      reason.addSuppressed(failure);
    }
  }
}
