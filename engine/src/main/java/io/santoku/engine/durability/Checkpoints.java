package io.santoku.engine.durability;

import io.santoku.engine.Capture;
import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.StoreCounter;
import io.santoku.engine.Transaction;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.FrameWriter;
import io.santoku.engine.effect.EffectBuffer;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Takes snapshots, and turns the log on and off, which are the moments when the log changes files.
/// For one thread at a time.
final class Checkpoints implements AutoCloseable {
  /// A finished snapshot.
  ///
  /// @param changes the store's count of changes at its moment
  record Snapshot(long timeMillis, long position, long changes, long bytes) {}

  private static final long SYNC_POLL_NANOS = 1_000_000;

  private final Engine engine;
  private final Store store;
  private final Log log;
  private final DataDirectory directory;
  private final Transaction transaction;

  /// While the log is off, the count of changes when its position last described the data.
  private long changesAtPosition;

  Checkpoints(Engine engine, Store store, Log log, DataDirectory directory) {
    this.engine = engine;
    this.store = store;
    this.log = log;
    this.directory = directory;
    this.transaction = store.newTransaction();
  }

  /// Says where in the log the data now stands. Before the store is in use.
  void startFrom(long position) {
    log.setPosition(position);
    changesAtPosition = changes();
  }

  /// Takes a snapshot of data that differs from what the files add up to, before the store is in
  /// use. Recovery will not fall back past it unawares, if a log follows it.
  Snapshot takeUnlogged(boolean logged) throws IOException {
    startFrom(log.endPosition() + 1);
    Snapshot taken = take(logged);
    if (logged) {
      // A record after the jump shows the gap even if the snapshot's header is lost.
      try (var nothing = new EffectBuffer(engine.allocator())) {
        awaitSync(log.append(engine.clock().millis(), nothing));
      }
    }
    return taken;
  }

  /// Starts a log that continues from what has just been recovered.
  void resumeLog() throws IOException {
    FrameWriter file = createLog(directory.takeNumber(), false);
    transaction.runExclusively(() -> log.start(file, log.endPosition()));
  }

  /// Turns the log off. Replies that waited for it go out, as nothing is promised any more.
  void stopLog() {
    finishLog();
    log.thaw();
  }

  /// Returns whether all that was logged is on the disk. What is not stays unacknowledged.
  boolean finishLog() {
    transaction.runExclusively(() -> {
      changesAtPosition = log.isRecording() ? changes() : changesAtPosition;
      log.stopRecording();
    });
    return log.finishStopping();
  }

  /// Takes a snapshot, and if `logged`, leaves a sound log running from its moment. A log that was
  /// off or broken starts afresh, and counts only once the snapshot is finished.
  Snapshot take(boolean logged) throws IOException {
    boolean repairs = log.isBroken();
    boolean startsAfresh = logged && (repairs || !log.isRecording());
    if (repairs) {
      log.freeze(Objects.requireNonNull(log.failure()));
    }
    DataFile snapshot = DataFile.snapshot(directory.takeNumber());
    Disk disk = directory.disk();
    try {
      Snapshot taken;
      try (Disk.File file = disk.create(snapshot.unfinishedName())) {
        disk.syncDirectory();
        taken =
            write(
                snapshot,
                file,
                logged ? createLog(snapshot.number(), startsAfresh) : null,
                startsAfresh);
      }
      if (logged && !startsAfresh) {
        // The snapshot before this one is a fallback only if the logs in between are whole.
        awaitSync(taken.position());
      }
      directory.publish(snapshot);
      if (startsAfresh) {
        log.thaw();
      }
      return taken;
    } catch (IOException | RuntimeException failure) {
      if (startsAfresh) {
        abandonFreshLog(snapshot.number(), repairs, failure);
      }
      disk.delete(snapshot.unfinishedName());
      throw failure;
    }
  }

  @Override
  public void close() {
    transaction.close();
  }

  private Snapshot write(
      DataFile snapshot, Disk.File file, @Nullable FrameWriter nextLog, boolean startsAfresh)
      throws IOException {
    store.captureLock().lock();
    try (var writer = new SnapshotWriter(engine.allocator())) {
      long timeMillis;
      long position;
      long changes;
      Capture capture;
      transaction.beginExclusive();
      try {
        timeMillis = transaction.nowMillis();
        position = switchLog(nextLog, startsAfresh);
        changes = changes();
        capture = Capture.begin(transaction, store::isDurable, writer);
      } finally {
        transaction.commit();
      }
      long bytes =
          writer.run(capture, file, FileHeader.forSnapshot(snapshot, timeMillis, position));
      return new Snapshot(timeMillis, position, changes, bytes);
    } finally {
      store.captureLock().unlock();
    }
  }

  /// Returns the position of this moment.
  private long switchLog(@Nullable FrameWriter nextLog, boolean startsAfresh) {
    if (nextLog != null && !startsAfresh) {
      return log.continueIn(nextLog);
    }
    long position = log.endPosition() + (changes() == changesAtPosition ? 0 : 1);
    changesAtPosition = changes();
    if (nextLog == null) {
      log.setPosition(position);
    } else {
      log.startAfresh(nextLog, position);
    }
    return position;
  }

  private void awaitSync(long position) {
    CompletableFuture<Void> synced = log.whenSynced(position);
    while (!synced.isDone() && log.failure() == null) {
      LockSupport.parkNanos(this, SYNC_POLL_NANOS);
    }
    synced.complete(null);
  }

  private void abandonFreshLog(long number, boolean repairs, Exception failure) throws IOException {
    if (repairs) {
      log.freeze(Failures.describe(failure));
    } else {
      stopLog();
    }
    directory.removeOrphan(DataFile.log(number));
  }

  private FrameWriter createLog(long number, boolean needsSnapshot) throws IOException {
    return directory.createLog(
        FileHeader.forLog(DataFile.log(number), engine.clock().millis(), needsSnapshot));
  }

  private long changes() {
    return store.counters().lifetimeTotal(StoreCounter.CHANGES);
  }
}
