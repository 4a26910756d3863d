package io.santoku.memcached.cache;

import io.santoku.engine.Databases;
import io.santoku.engine.Mirror;
import io.santoku.engine.Store;
import io.santoku.engine.Threads;
import io.santoku.engine.Transaction;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.memory.MemoryExhaustedException;
import org.jspecify.annotations.Nullable;

/// Empties the database when the time that a `flush_all` has named comes. As in Memcached, only the
/// latest `flush_all` counts. A thread waits for it, from the first one on. Thread-safe.
public final class DelayedFlush implements Mirror, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(DelayedFlush.class.getName());
  private static final long NEVER = Long.MAX_VALUE;

  /// The store's clock may jump, and a pause ends without a signal.
  private static final long POLL_MILLIS = 50;

  private final Store store;
  private final int database;

  // Under this object's lock. The time changes only under every key's lock, too.
  private long dueAtMillis = NEVER;
  private @Nullable Thread thread;
  private boolean closed;

  public DelayedFlush(Store store, int database) {
    this.store = store;
    this.database = database;
  }

  /// One that was asked of an earlier leader must not take what has been written since.
  @Override
  public void roleChanged() {
    if (store.isDurable(database)) {
      cancel();
    }
  }

  /// Close it before the network, whose clients may be told of the flush.
  @Override
  public void close() {
    Thread started;
    synchronized (this) {
      closed = true;
      started = thread;
      notifyAll();
    }
    if (started != null) {
      Threads.joinUninterruptibly(started);
    }
  }

  synchronized void schedule(long atMillis) {
    dueAtMillis = atMillis;
    if (thread == null && !closed) {
      store.addMirror(this);
      thread = Thread.ofPlatform().name("santoku-delayed-flush").daemon().start(this::run);
    }
    notifyAll();
  }

  public synchronized void cancel() {
    dueAtMillis = NEVER;
  }

  private void run() {
    try (Transaction transaction = store.newTransaction()) {
      while (awaitDue()) {
        flushIfStillDue(transaction);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private void flushIfStillDue(Transaction transaction) {
    var everyKey = new LockSet();
    everyKey.addEveryPartition();
    transaction.beginDynamic(everyKey);
    try {
      if (isDue()) {
        cancel();
        new Databases(transaction).flush(database);
      }
    } catch (MemoryExhaustedException full) {
      LOG.log(System.Logger.Level.ERROR, "A delayed flush_all has failed: " + full.getMessage());
    } finally {
      transaction.commit();
      transaction.reportMemory();
    }
  }

  /// Returns false once closed.
  private synchronized boolean awaitDue() throws InterruptedException {
    while (!closed && !isDue()) {
      long left = dueAtMillis - store.clock().millis();
      wait(dueAtMillis == NEVER ? 0 : left > 0 ? Math.min(left, POLL_MILLIS) : POLL_MILLIS);
    }
    return !closed;
  }

  private synchronized boolean isDue() {
    return dueAtMillis <= store.clock().millis() && store.mayDelete(database);
  }
}
