package io.santoku.engine;

import static java.lang.System.Logger.Level.ERROR;

import io.santoku.engine.memory.Allocator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/// The engine's one background thread. It keeps every store, compacts, and gives memory back.
///
/// It polls, because an injected clock can jump at any moment. It holds one partition's lock at a
/// time, for tens of microseconds, and passes over partitions that are busy. Of many stores, as a
/// cluster's node has, each tick takes only some, and those that have work left.
final class Housekeeper implements AutoCloseable {
  private static final long TICK_NANOS = 20_000_000;
  private static final long MEMORY_REVIEW_NANOS = 500_000_000;
  private static final long FAILURE_PAUSE_NANOS = 1_000_000_000;
  private static final int COMPACTION_STEPS_PER_ROUND = 32;

  private static final int STORES_PER_TICK = 32;
  private static final int MAX_TICKS_BETWEEN_VISITS = 10;

  private final Allocator allocator;
  private final List<StoreKeeper> keepers = new CopyOnWriteArrayList<>();
  private final List<StoreKeeper> visited = new ArrayList<>();
  private final Compactor compactor;
  private final Thread thread = new Thread(this::run, "santoku-housekeeper");
  private final Courtesy courtesy = new Courtesy();
  private long reviewedAtNanos = System.nanoTime();
  private long ticks;
  private volatile boolean closed;

  Housekeeper(Allocator allocator) {
    this.allocator = allocator;
    this.compactor = new Compactor(allocator, keepers);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  void keep(Store store) {
    keepers.add(new StoreKeeper(store));
  }

  /// Stops the thread and waits for it.
  void stop() {
    closed = true;
    LockSupport.unpark(thread);
    Threads.joinUninterruptibly(thread);
  }

  /// Frees the data of every store, block by block. Call it after [#stop].
  void releaseStores() {
    keepers.forEach(StoreKeeper::releaseEverything);
  }

  @Override
  public void close() {
    keepers.forEach(StoreKeeper::close);
  }

  private void run() {
    while (!closed) {
      long nextTickNanos = System.nanoTime() + TICK_NANOS;
      try {
        tick();
        while (work() && !closed && System.nanoTime() - nextTickNanos < 0) {
          courtesy.offerCore();
        }
      } catch (RuntimeException failure) {
        System.getLogger(Housekeeper.class.getName()).log(ERROR, "Housekeeping failed", failure);
        nextTickNanos += FAILURE_PAUSE_NANOS;
      }
      LockSupport.parkNanos(this, nextTickNanos - System.nanoTime());
    }
  }

  private void tick() {
    chooseVisited();
    visited.forEach(StoreKeeper::tick);
    boolean isDue = System.nanoTime() - reviewedAtNanos >= MEMORY_REVIEW_NANOS;
    if (isDue) {
      reviewedAtNanos = System.nanoTime();
      compactor.age();
    }
    // A store that evicts has all the memory that it was meant to have.
    boolean isUrgent = visited.stream().anyMatch(StoreKeeper::isEvicting);
    if (isDue || isUrgent) {
      allocator.ageFreePages();
      compactor.startIfWorthwhile(isUrgent);
    }
  }

  private void chooseVisited() {
    int stride =
        Math.clamp(Math.ceilDiv(keepers.size(), STORES_PER_TICK), 1, MAX_TICKS_BETWEEN_VISITS);
    long turn = ticks++;
    visited.clear();
    for (StoreKeeper keeper : keepers) {
      if (turn++ % stride == 0 || keeper.isBusy()) {
        visited.add(keeper);
      }
    }
  }

  private boolean work() {
    boolean more = allocator.discardIdlePages();
    for (StoreKeeper keeper : visited) {
      more |= keeper.work();
    }
    return compactor.work(COMPACTION_STEPS_PER_ROUND) || more;
  }
}
