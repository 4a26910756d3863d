package io.santoku.engine.durability;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.FrameWriter;
import io.santoku.engine.disk.Listing;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Makes, tidies and removes the files of one store, each step in an order that a crash cannot
/// spoil. For one thread at a time.
final class DataDirectory implements Closeable {
  private static final System.Logger LOG = System.getLogger(DataDirectory.class.getName());
  private static final int REWRITE_BYTES = 256 << 10;

  private final Disk disk;
  private @Nullable Closeable lock;
  private long nextNumber;

  DataDirectory(Disk disk) {
    this.disk = disk;
  }

  Disk disk() {
    return disk;
  }

  /// Takes the directory for this server, and returns what is in it.
  Listing claim() throws IOException {
    lock = disk.lock();
    Listing listing = Listing.of(disk);
    nextNumber = listing.nextNumber();
    return listing;
  }

  /// The number for a new snapshot, a new log, or one of each.
  long takeNumber() throws IOException {
    // A server that started with nothing to do with the disk has not claimed it yet.
    if (lock == null && !claim().readable().isEmpty()) {
      close();
      throw new IOException("another server has put its data in " + disk.describe(""));
    }
    return nextNumber++;
  }

  /// A log has its name only once its header is safe.
  FrameWriter createLog(FileHeader header) throws IOException {
    DataFile log = header.file();
    Disk.File file = disk.create(log.unfinishedName());
    try {
      var writer = new FrameWriter(file, header);
      writer.sync();
      publish(log);
      return writer;
    } catch (IOException failure) {
      file.close();
      disk.delete(log.unfinishedName());
      disk.delete(log.name());
      throw failure;
    }
  }

  void publish(DataFile file) throws IOException {
    disk.rename(file.unfinishedName(), file.name());
    disk.syncDirectory();
  }

  /// Removes a log that nothing was promised of. It must be gone before its unfinished snapshot is,
  /// which is the only sign of that.
  void removeOrphan(DataFile log) throws IOException {
    remove(List.of(log));
  }

  /// Not even a loss of power brings them back.
  void remove(List<DataFile> files) throws IOException {
    for (DataFile file : files) {
      disk.delete(file.name());
      disk.syncDirectory();
    }
  }

  /// Leaves the logs that recovery read whole and synced, so that a new one can follow them.
  void tidy(Listing listing, Recovery.Outcome outcome) throws IOException {
    for (DataFile orphan : outcome.orphans) {
      LOG.log(
          WARNING,
          "The log was being turned on when the server stopped, so "
              + orphan.name()
              + " is not used");
      removeOrphan(orphan);
    }
    for (DataFile file : listing.unfinished()) {
      disk.delete(file.unfinishedName());
    }
    if (outcome.forced) {
      return;
    }
    setAside(outcome.setAside);
    LogReader.TornTail tail = outcome.tornTail;
    for (DataFile log : outcome.logsRead) {
      boolean isEmpty;
      try (Disk.File file = disk.openToWrite(log.name())) {
        if (tail != null && tail.log().equals(log)) {
          LOG.log(
              WARNING,
              "Cut a torn tail of "
                  + tail.bytes()
                  + " bytes from "
                  + disk.describe(log.name())
                  + " at offset "
                  + tail.offset());
          file.truncate(tail.offset());
        }
        LogReader.LastVouch vouch = outcome.lastVouch;
        if (vouch == null || log.number() > vouch.log().number()) {
          writeAgain(file, FileHeader.BYTES);
        } else if (log.equals(vouch.log())) {
          writeAgain(file, vouch.offset());
        }
        file.sync();
        isEmpty = file.size() == FileHeader.BYTES;
      }
      if (isEmpty) {
        disk.delete(log.name());
      }
    }
  }

  /// If the last server's sync failed, its bytes may be in the kernel's cache alone, and no longer
  /// marked to be written. Only writing them again makes another sync mean anything.
  private static void writeAgain(Disk.File file, long from) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(REWRITE_BYTES);
    for (long offset = from; offset < file.size(); offset += REWRITE_BYTES) {
      file.read(offset, bytes.clear());
      file.write(offset, bytes.flip());
    }
  }

  void setAside(Set<DataFile> files) throws IOException {
    for (DataFile file : files) {
      disk.rename(file.name(), file.setAsideName());
      disk.syncDirectory();
      LOG.log(WARNING, "Kept " + file.name() + " as " + disk.describe(file.setAsideName()));
    }
  }

  /// Deletes all but the newest snapshots and the logs since the oldest of those.
  void prune(int snapshotsKept) throws IOException {
    Listing listing = Listing.of(disk);
    int surplus = listing.snapshots().size() - snapshotsKept;
    if (surplus < 0) {
      return;
    }
    long oldestKept = listing.snapshots().get(surplus).number();
    for (DataFile file : listing.finished()) {
      if (file.number() < oldestKept) {
        disk.delete(file.name());
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (var _ = lock) {
      lock = null;
    }
  }
}
