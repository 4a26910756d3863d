package io.santoku.sql.run;

import io.santoku.engine.Store;
import io.santoku.engine.Threads;
import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The threads for statements that may take long or wait. One starts whenever none is idle, up to a
/// limit, and a shard's end when they have long been idle. Thread-safe.
final class SqlThreads implements AutoCloseable {
  /// More than there are cores, so that a short statement seldom waits for long ones.
  private static final int MAX_THREADS = 64;

  private static final int MAX_WAITING = 16_384;
  private static final long STACK_BYTES = 16 << 20;

  private final Store store;

  // Under the lock.
  private final List<Thread> threads = new ArrayList<>();
  private final Queue<Consumer<Transaction>> waiting = new ArrayDeque<>();
  private int running;
  private int idle;
  private boolean isClosed;

  SqlThreads(Store store) {
    this.store = store;
  }

  /// The task must not throw, and leaves its transaction idle.
  synchronized void execute(Consumer<Transaction> task) {
    if (isClosed || waiting.size() == MAX_WAITING) {
      throw ErrorCode.SQL_EXECUTE.with(
          isClosed ? "the server is shutting down" : "too many statements are waiting to run");
    }
    if (waiting.size() >= idle && running < MAX_THREADS) {
      threads.removeIf(thread -> !thread.isAlive());
      threads.add(
          Thread.ofPlatform()
              .name("santoku-sql-" + running)
              .daemon()
              .stackSize(STACK_BYTES)
              .start(this::work));
      running++;
    }
    waiting.add(task);
    notify();
  }

  /// Waits for every task.
  @Override
  public void close() {
    List<Thread> started;
    synchronized (this) {
      isClosed = true;
      started = List.copyOf(threads);
      notifyAll();
    }
    started.forEach(Threads::joinUninterruptibly);
  }

  private void work() {
    try (Transaction transaction = store.newTransaction()) {
      for (Consumer<Transaction> task; (task = next()) != null; ) {
        task.accept(transaction);
        transaction.reportMemory();
        transaction.trim();
      }
    }
  }

  /// Null once nothing waits, and it is closed or has been idle for too long.
  private synchronized @Nullable Consumer<Transaction> next() {
    idle++;
    long idleSinceNanos = System.nanoTime();
    long leftNanos = store.idleThreadNanos();
    while (waiting.isEmpty() && !isClosed && leftNanos > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
      } catch (InterruptedException _) {
        // That must not end it, since a task may be waiting for this thread.
      }
      leftNanos = store.idleThreadNanos() - (System.nanoTime() - idleSinceNanos);
    }
    idle--;
    running -= waiting.isEmpty() ? 1 : 0;
    return waiting.poll();
  }
}
