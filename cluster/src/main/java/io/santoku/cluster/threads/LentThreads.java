package io.santoku.cluster.threads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// Platform threads for work that is mostly brief but may take minutes, as a state machine's does.
/// On a virtual thread, that would keep a carrier from all other groups. Thread-safe.
///
/// Callers take turns, so that a burst needs few threads. Work that lasts gives up its turn and
/// keeps its thread, so it holds up nobody. There is at most one thread for each caller.
public final class LentThreads implements AutoCloseable {
  private static final long TURN_MILLIS = 10;
  private static final int IDLE_SECONDS = 5;

  private final Semaphore turns = new Semaphore(Runtime.getRuntime().availableProcessors(), true);
  private final ExecutorService pool =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().daemon().name("santoku-raft-machine-", 1).factory(),
          (work, _) -> work.run());

  /// Returns when the work is done.
  public void run(Runnable work) {
    CompletableFuture<Void> done;
    turns.acquireUninterruptibly();
    try {
      done = CompletableFuture.runAsync(work, pool);
      done.copy().completeOnTimeout(null, TURN_MILLIS, TimeUnit.MILLISECONDS).join();
    } finally {
      turns.release();
    }
    done.join();
  }

  @Override
  public void close() {
    pool.shutdown();
  }
}
