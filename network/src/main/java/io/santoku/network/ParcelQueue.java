package io.santoku.network;

import io.santoku.engine.Threads;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/// Takes [Parcel]s that are for no connection of this server. A thread of its own hands on their
/// bytes, several at a time, when and if a connection would get them. Thread-safe.
public final class ParcelQueue implements AutoCloseable {
  private static final int MAX_BYTES = 32 << 20;
  private static final int BATCH_BYTES = 256 << 10;

  /// What one takes on the heap.
  private static final int OVERHEAD_BYTES = 64;

  private static final long COMMIT_POLL_NANOS = 100_000;

  /// @param wasDecided whether its position was safe, or had been given up, when it was made
  private record Waiting(Parcel parcel, boolean wasDecided) {}

  private final Journals journals;
  private final Consumer<byte[]> sink;
  private final Thread thread = new Thread(this::run, "santoku-relay");
  private volatile boolean isClosed;

  // Under the lock.
  private final Queue<Waiting> waiting = new ArrayDeque<>();
  private long bytes;

  /// The latest that the thread has asked the journal about.
  private long awaitedPosition;

  public ParcelQueue(Journals journals, Consumer<byte[]> sink) {
    this.journals = journals;
    this.sink = sink;
    thread.start();
  }

  /// It throws if it is full.
  public synchronized void add(Parcel parcel) {
    if (bytes + parcel.length() > MAX_BYTES) {
      throw new MemoryExhaustedException("at most 32 MB of messages may wait for the other nodes");
    } else if (!isClosed) {
      parcel.hold();
      waiting.add(new Waiting(parcel, isReady(parcel.position())));
      bytes += parcel.length() + OVERHEAD_BYTES;
      if (waiting.size() == 1) {
        LockSupport.unpark(thread);
      }
    }
  }

  /// Close it before the network.
  @Override
  public void close() {
    isClosed = true;
    LockSupport.unpark(thread);
    Threads.joinUninterruptibly(thread);
    synchronized (this) {
      waiting.forEach(left -> left.parcel.close());
      waiting.clear();
    }
  }

  private void run() {
    var batch = new ByteArrayOutputStream();
    while (!isClosed) {
      long position = takeReady(batch);
      if (batch.size() > 0) {
        sink.accept(batch.toByteArray());
        batch = new ByteArrayOutputStream();
      } else if (position == Parcel.UNCOMMITTED) {
        LockSupport.parkNanos(COMMIT_POLL_NANOS);
      } else if (position != 0 && position != awaitedPosition) {
        awaitedPosition = position;
        journalOf(position).whenSafe(position, () -> LockSupport.unpark(thread));
      } else {
        LockSupport.park();
      }
    }
  }

  private boolean isReady(long position) {
    return position != Parcel.UNCOMMITTED && journals.isSafe(position);
  }

  private Journal journalOf(long position) {
    return Objects.requireNonNull(journals.of(position));
  }

  /// Returns the position of the first that is not ready, or zero.
  private synchronized long takeReady(ByteArrayOutputStream batch) {
    while (!waiting.isEmpty() && batch.size() < BATCH_BYTES) {
      long position = waiting.element().parcel.position();
      if (!isReady(position)) {
        return position;
      }
      Waiting first = waiting.remove();
      try (Parcel parcel = first.parcel) {
        bytes -= parcel.length() + OVERHEAD_BYTES;
        if (!parcel.isWithdrawn()
            && (first.wasDecided || !journalOf(position).isInDoubt(position))) {
          batch.writeBytes(new Slice().wrap(parcel.address(), parcel.length()).toByteArray());
        }
      }
    }
    return 0;
  }
}
