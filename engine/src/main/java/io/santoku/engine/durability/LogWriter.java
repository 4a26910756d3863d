package io.santoku.engine.durability;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Engine;
import io.santoku.engine.Threads;
import io.santoku.engine.disk.FrameWriter;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Writes one unbroken stretch of the log, over as many files as it is given.
///
/// One thread writes whatever has gathered since its last write, which is the group commit. Another
/// syncs, so that a slow sync delays no reply that does not need it.
///
/// A write that fails is tried again until it succeeds. A sync that fails *breaks* the stretch for
/// good: the kernel may have dropped the bytes, and a second sync would not say so.
final class LogWriter {
  private static final System.Logger LOG = System.getLogger(LogWriter.class.getName());

  private static final long BACKLOG_BYTES = 16 << 20;

  /// Syncing more at once would hold up the file system's journal, and with it the next write.
  private static final long SYNC_BYTES = 8 << 20;

  private static final long IDLE_NANOS = 100_000_000;
  private static final long SYNC_INTERVAL_NANOS = 1_000_000_000;

  /// A file, and the position from which records go into it.
  private record Part(FrameWriter file, long startPosition) {}

  private final Supplier<SyncMode> mode;
  private final InstantSource clock;
  private final Runnable onProgress;
  private final RecordQueue queue;
  private final Queue<Block> unwritten = new ArrayDeque<>();

  /// The files that are still open, oldest first.
  private final List<Part> parts = new CopyOnWriteArrayList<>();

  private final Object syncLock = new Object();
  private final Thread writer = new Thread(this::writeUntilStopped, "santoku-log-writer");
  private final Thread syncer = new Thread(this::syncUntilStopped, "santoku-log-syncer");

  private volatile long written;
  private volatile long synced;
  private volatile long syncWanted;
  private volatile @Nullable String writeFailure;
  private volatile @Nullable String breakage;
  private volatile boolean stopping;
  private long markedPosition;

  /// `onProgress` is called after a position has advanced, or a failure has begun.
  LogWriter(
      FrameWriter file,
      long position,
      Engine engine,
      Supplier<SyncMode> mode,
      Runnable onProgress) {
    this.mode = mode;
    this.clock = engine.clock();
    this.onProgress = onProgress;
    this.queue = new RecordQueue(engine.allocator(), position, BACKLOG_BYTES, this::wake);
    this.written = position;
    this.synced = position;
    this.markedPosition = position;
    parts.add(new Part(file, position));
  }

  void start() {
    writer.start();
    syncer.start();
  }

  /// Returns the position after the record.
  long append(long timeMillis, long effects, int length) {
    if (breakage == null) {
      try {
        return queue.append(timeMillis, effects, length);
      } catch (MemoryExhaustedException full) {
        breakOff(String.valueOf(full.getMessage()));
      }
    }
    return queue.skip();
  }

  /// Sends later records to another file, and returns the position at which that starts.
  long continueIn(FrameWriter file) {
    // One monitor, so that no record falls between the cut and the new part.
    synchronized (queue) {
      long position = queue.cut();
      parts.add(new Part(file, position));
      return position;
    }
  }

  long endPosition() {
    return queue.endPosition();
  }

  long safePosition() {
    return mode.get() == SyncMode.ALWAYS ? synced : written;
  }

  long syncedPosition() {
    return synced;
  }

  boolean isBacklogged() {
    return queue.isBacklogged();
  }

  /// Why nothing is becoming safe, or null.
  @Nullable String failure() {
    return breakage != null ? breakage : writeFailure;
  }

  boolean isBroken() {
    return breakage != null;
  }

  /// Has what is waiting written now.
  void wake() {
    if (writeFailure == null) {
      LockSupport.unpark(writer);
    }
  }

  /// Has everything appended so far synced now, whatever the mode.
  synchronized void hurrySync() {
    syncWanted = endPosition();
    wake();
    LockSupport.unpark(syncer);
  }

  void breakOff(String reason) {
    if (breakage == null) {
      breakage = reason;
      LOG.log(
          ERROR,
          "The log cannot be trusted ("
              + reason
              + "). Writes are refused until a snapshot replaces it.");
      onProgress.run();
    }
  }

  /// Writes and syncs what it can, ends the threads and closes the files. Returns whether all that
  /// was appended is on the disk. Appending after this only counts positions.
  boolean stop() {
    stopping = true;
    for (Thread thread : List.of(writer, syncer)) {
      LockSupport.unpark(thread);
      Threads.joinUninterruptibly(thread);
    }
    writeAndSync();
    long complete = endPosition();
    markEnd();
    writeAndSync();
    unwritten.forEach(queue::recycle);
    unwritten.clear();
    queue.close();
    parts.forEach(this::close);
    return synced >= complete;
  }

  private void writeUntilStopped() {
    while (!stopping) {
      write();
      if (mode.get() == SyncMode.ALWAYS) {
        sync();
      } else if (isSyncWanted()) {
        LockSupport.unpark(syncer);
      }
      LockSupport.parkNanos(this, IDLE_NANOS);
    }
  }

  private void syncUntilStopped() {
    long dueNanos = System.nanoTime() + SYNC_INTERVAL_NANOS;
    while (!stopping) {
      LockSupport.parkNanos(this, dueNanos - System.nanoTime());
      boolean isDue = System.nanoTime() - dueNanos >= 0;
      if (isDue) {
        dueNanos = System.nanoTime() + SYNC_INTERVAL_NANOS;
      }
      if (isSyncWanted() || (isDue && mode.get() != SyncMode.NO)) {
        sync();
      }
      if (isDue) {
        markEnd();
      }
    }
  }

  private boolean isSyncWanted() {
    return syncWanted > synced || (written - synced >= SYNC_BYTES && mode.get() != SyncMode.NO);
  }

  private void writeAndSync() {
    write();
    sync();
  }

  private void write() {
    queue.drainTo(unwritten);
    if (unwritten.isEmpty()) {
      return;
    }
    try {
      for (Block block; (block = unwritten.peek()) != null; queue.recycle(unwritten.remove())) {
        if (breakage == null) {
          Part part = partFor(block.position);
          block.writeTo(part.file(), vouchable(part));
          written = block.endPosition();
        }
      }
      if (writeFailure != null) {
        writeFailure = null;
        LOG.log(INFO, "The log can be written again");
      }
    } catch (IOException e) {
      if (writeFailure == null) {
        writeFailure = Failures.describe(e);
        LOG.log(
            ERROR,
            "Cannot write the log (" + writeFailure + "). Writes are refused until it can be.");
      }
    } catch (RuntimeException e) {
      breakOff(e.toString());
    }
    onProgress.run();
  }

  /// A loss of power may keep a frame and lose an earlier one that was not synced. That must not
  /// look like damage where it is to be expected: before an acknowledgement under `always`, and
  /// across two files. Anywhere else it would lose acknowledged writes, and an operator must know.
  private long vouchable(Part part) {
    return mode.get() == SyncMode.ALWAYS || synced < part.startPosition() ? synced : Long.MAX_VALUE;
  }

  private void sync() {
    synchronized (syncLock) {
      long target = written;
      if (breakage != null) {
        return;
      }
      try {
        for (Part part : parts) {
          if (part.startPosition() < target && synced < target) {
            part.file().sync();
          }
        }
      } catch (IOException e) {
        breakOff(Failures.describe(e));
        return;
      }
      while (parts.size() > 1 && parts.get(1).startPosition() <= target) {
        close(parts.removeFirst());
      }
      if (synced == target) {
        return;
      }
      synced = target;
    }
    onProgress.run();
  }

  /// Follows the last write with an empty record, so that damage to it is not taken for a torn
  /// tail.
  private void markEnd() {
    if (failure() == null && endPosition() != markedPosition) {
      markedPosition = append(clock.millis(), 0, 0);
    }
  }

  private Part partFor(long position) {
    Part found = null;
    for (Part part : parts) {
      found = part.startPosition() <= position ? part : found;
    }
    return Objects.requireNonNull(found);
  }

  private void close(Part part) {
    try {
      part.file().close();
    } catch (IOException e) {
      LOG.log(WARNING, "Cannot close a log: " + Failures.describe(e));
    }
  }
}
