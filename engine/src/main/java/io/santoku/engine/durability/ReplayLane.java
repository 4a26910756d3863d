package io.santoku.engine.durability;

import io.santoku.engine.BulkLoader;
import io.santoku.engine.EffectApplier;
import io.santoku.engine.Store;
import io.santoku.engine.Threads;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/// One of a [Replayer]'s threads, with a ring of batches between the two.
final class ReplayLane implements AutoCloseable {
  static final int BATCH_BYTES = 128 << 10;

  private static final int BATCHES = 8;

  private final EffectApplier applier;
  private final BulkLoader loader;
  private final List<GrowableBuffer> ring = new ArrayList<>();

  /// Not counting the batch that is being filled.
  private final Semaphore free = new Semaphore(BATCHES - 1);

  private final Semaphore submitted = new Semaphore(0);
  private final Thread thread;
  private int filling;
  private boolean idle = true;

  /// It changes only while the thread is idle.
  private boolean holdsSnapshot;

  private volatile @Nullable Throwable failure;

  ReplayLane(Store store, Allocator allocator, int index) {
    this.applier = new EffectApplier(store);
    this.loader = new BulkLoader(store, applier);
    for (int i = 0; i < BATCHES; i++) {
      ring.add(new GrowableBuffer(allocator));
    }
    this.thread = new Thread(this::applyBatches, "santoku-recovery-" + index);
    thread.start();
  }

  /// Returns whether that filled a batch.
  boolean add(long effects, int length, boolean ofSnapshot) {
    if (ofSnapshot != holdsSnapshot) {
      submit();
      drain();
      holdsSnapshot = ofSnapshot;
    }
    GrowableBuffer batch = ring.get(filling);
    batch.append(effects, length);
    boolean full = batch.length() >= BATCH_BYTES;
    if (full) {
      submit();
    }
    return full;
  }

  /// Hands over the batch being filled, unless it is empty.
  void submit() {
    if (ring.get(filling).length() > 0) {
      idle = false;
      submitted.release();
      free.acquireUninterruptibly();
      filling = (filling + 1) % BATCHES;
    }
  }

  /// Waits for the submitted batches, and throws if one of them failed.
  void awaitIdle() {
    drain();
    if (failure != null) {
      throw new IllegalStateException(
          "Cannot load the data: " + Failures.describe(failure), failure);
    }
  }

  @Override
  public void close() {
    drain();
    // An empty batch tells the thread to end.
    ring.get(filling).truncate(0);
    submitted.release();
    Threads.joinUninterruptibly(thread);
    ring.forEach(GrowableBuffer::close);
    applier.close();
    loader.close();
  }

  private void drain() {
    if (!idle) {
      free.acquireUninterruptibly(BATCHES - 1);
      free.release(BATCHES - 1);
      idle = true;
      attempt(loader::finish);
    }
  }

  private void apply(GrowableBuffer batch) {
    if (holdsSnapshot) {
      loader.addAll(batch.address(), batch.length());
    } else {
      applier.applyAll(batch.address(), batch.length());
    }
  }

  private void attempt(Runnable work) {
    try {
      if (failure == null) {
        work.run();
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  private void applyBatches() {
    for (int index = 0; ; index = (index + 1) % BATCHES) {
      submitted.acquireUninterruptibly();
      GrowableBuffer batch = ring.get(index);
      if (batch.length() == 0) {
        return;
      }
      attempt(() -> apply(batch));
      batch.truncate(0);
      free.release();
    }
  }
}
