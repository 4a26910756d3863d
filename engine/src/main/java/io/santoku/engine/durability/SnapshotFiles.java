package io.santoku.engine.durability;

import io.santoku.engine.Capture;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.FrameReader;
import io.santoku.engine.disk.Listing;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes and loads single snapshots, for a store whose log is kept by someone else.
public final class SnapshotFiles {
  /// What a snapshot's header says of where it stands. Both numbers are its owner's to choose.
  public record Stamp(long number, long position) {
    public String fileName() {
      return DataFile.snapshot(number).name();
    }
  }

  /// Says where the data stands, while every lock is held. It may throw to have no snapshot.
  public interface Stamper {
    Stamp stamp() throws IOException;
  }

  private SnapshotFiles() {}

  /// A snapshot whose moment has passed. The thread that began it must finish it.
  public interface Writing {
    Stamp finish() throws IOException;
  }

  /// Of the durable databases, into a directory that has no other.
  public static Writing begin(Store store, Disk disk, Stamper stamper) throws IOException {
    Transaction transaction = store.newTransaction();
    var writer = new SnapshotWriter(store.allocator());
    store.captureLock().lock();
    Closeable release =
        () -> {
          store.captureLock().unlock();
          writer.close();
          transaction.close();
        };
    try {
      Stamp stamp;
      long timeMillis;
      Capture capture;
      transaction.beginExclusive();
      try {
        stamp = stamper.stamp();
        timeMillis = transaction.nowMillis();
        capture = Capture.begin(transaction, store::isDurable, writer);
      } finally {
        transaction.commit();
      }
      return () -> {
        try (release) {
          write(
              capture,
              writer,
              disk,
              FileHeader.forSnapshot(DataFile.snapshot(stamp.number), timeMillis, stamp.position));
          return stamp;
        }
      };
    } catch (IOException | RuntimeException failure) {
      release.close();
      throw failure;
    }
  }

  /// Empties the durable databases, and fills them from the directory's snapshot. Returns null if
  /// it has none. `whenEmpty` runs in between.
  public static @Nullable Stamp replaceData(
      Store store, Disk disk, LoadProgress progress, Runnable whenEmpty) throws IOException {
    store.captureLock().lock();
    try (var replayer = new Replayer(store, store.allocator())) {
      replayer.discardDurable();
      whenEmpty.run();
      List<DataFile> snapshots = Listing.of(disk).snapshots();
      if (snapshots.isEmpty()) {
        return null;
      }
      try (var frames = FrameReader.open(disk, snapshots.getLast(), store.allocator())) {
        progress.restart(frames.size());
        SnapshotReader.load(
            frames, SnapshotReader.readKeyCounts(frames), replayer, store.allocator(), progress);
        return new Stamp(snapshots.getLast().number(), frames.header().position());
      }
    } finally {
      store.captureLock().unlock();
    }
  }

  private static void write(Capture capture, SnapshotWriter writer, Disk disk, FileHeader header)
      throws IOException {
    Disk.File file;
    try {
      file = disk.create(header.file().unfinishedName());
    } catch (IOException | RuntimeException failure) {
      capture.close();
      throw failure;
    }
    try (file) {
      writer.run(capture, file, header);
    }
    disk.rename(header.file().unfinishedName(), header.file().name());
    disk.syncDirectory();
  }
}
