package io.santoku.engine.lock;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/// The locks of a store's partitions. They belong to transactions, not threads.
///
/// There are two ways to take them. [#tryLockAll] takes all or none, and never waits while holding
/// one. A [Waiter] whose turn it is takes them one by one in any order, and the lock that it awaits
/// admits no newcomer. Only one waiter has the turn, so nobody deadlocks; turns come in order, so
/// nobody starves. Nothing here blocks: [BlockingLocks] is for the threads that may.
///
/// A holder may mark its locks as held *for long*. A waiter that knows all its locks does not wait
/// for such a one with the turn: it gives back what it has gathered, and [steps
/// aside][WaiterQueue].
public final class PartitionLocks {
  public static final int PARTITION_BITS = 8;
  public static final int PARTITIONS = 1 << PARTITION_BITS;

  /// One for each partition of the clients' databases, and then one for each of the server's own.
  public static final int LOCKS = 2 * PARTITIONS;

  private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int WORDS_PER_CACHE_LINE = 8;
  private static final long FREE = 0;
  private static final long HELD = 1;
  private static final long HELD_FOR_LONG = 2;
  private static final int NONE = Waiter.NONE;

  /// How often a lock may be seen free and yet lost to another, as happens on a hot key.
  private static final int ATTEMPTS = 16;

  /// Tens of microseconds: far longer than a common command holds its lock.
  private static final int SPINS = 1000;

  private final long[] words = new long[(LOCKS + 2) * WORDS_PER_CACHE_LINE];
  private final WaiterQueue queue = new WaiterQueue();
  private volatile int awaited = NONE;
  private volatile boolean coreLent;

  /// Uses bits of the hash that tables do not.
  public static int partitionOf(long hash) {
    return (int) (hash >>> 32) & (PARTITIONS - 1);
  }

  /// Takes every lock of the set or, after a few brief attempts, none.
  public boolean tryLockAll(LockSet locks) {
    return (locks.size() == 1 && tryLockAsNewcomer(locks.get(0))) || keepTrying(locks);
  }

  /// For a transaction that holds others, and so may spin but not wait.
  public boolean tryLockBriefly(int lock) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (tryLockAsNewcomer(lock)) {
        return true;
      } else if (!awaitBriefly(lock)) {
        break;
      }
    }
    return false;
  }

  public void unlock(int lock) {
    WORDS.setRelease(words, wordOf(lock), FREE);
  }

  public void unlockAll(LockSet locks) {
    if (locks.size() == 1) {
      unlock(locks.get(0));
    } else {
      unlockFirst(locks, locks.size());
    }
  }

  /// Joins the queue. `wake` is called, from any thread, whenever another try is worthwhile.
  public Waiter join(Runnable wake) {
    return join(wake, false);
  }

  public void unlockAllAfterLong(LockSet locks) {
    unlockAll(locks);
    queue.released(locks);
  }

  public boolean isHeldForLong(int lock) {
    return (long) WORDS.getAcquire(words, wordOf(lock)) == HELD_FOR_LONG;
  }

  public boolean isAnyHeldForLong(LockSet locks) {
    return firstHeldForLong(locks) != NONE;
  }

  /// Brings a waiter closer to holding `wanted`, without blocking. On success the caller takes over
  /// the locks, which `wanted` then lists, and calls [#leave] after releasing them.
  public boolean tryLockAll(LockSet wanted, Waiter waiter) {
    if (!waiter.hasTurn()) {
      return tryLockAll(wanted);
    }
    return gather(wanted, waiter);
  }

  /// Gives up a place in the queue, and any locks gathered there.
  public void leave(Waiter waiter) {
    if (waiter.hasTurn()) {
      giveBack(waiter);
    }
    queue.leave(waiter);
  }

  /// For background work between two steps: if a thread has given up its core so that a lock could
  /// be released, gives it back. Otherwise the work would take the next lock, and keep that thread
  /// waiting for one time slice after another.
  @SuppressWarnings("ThreadPriorityCheck")
  public void giveWay() {
    if (coreLent) {
      coreLent = false;
      Thread.yield();
    }
  }

  /// Starts moving a lock's cache line to this core. Java has no prefetch-for-write, but a store to
  /// a spare word of the line does the same, and unlike the lock's atomic update it does not stall.
  public void prefetch(int lock) {
    WORDS.setOpaque(words, wordOf(lock) + 1, FREE);
  }

  Waiter join(Runnable wake, boolean isLong) {
    return queue.join(wake, isLong);
  }

  /// Whether a waiter has a [claim][WaiterQueue] on one of these locks.
  boolean isAnyClaimed(LockSet locks) {
    return firstClaimed(locks, Long.MAX_VALUE) != NONE;
  }

  /// For the waiter whose turn it is, which this may take from it.
  boolean gather(LockSet wanted, Waiter waiter) {
    if (obstacle(wanted, waiter) != NONE) {
      giveBack(waiter);
      if (queue.stepAside(waiter, () -> obstacle(wanted, waiter))) {
        return false;
      }
    }
    for (int i = 0; i < wanted.size(); i++) {
      int lock = wanted.get(i);
      if (!waiter.held().contains(lock)) {
        if (!tryLockInTurn(lock)) {
          return false;
        }
        waiter.held().add(lock);
      }
    }
    wanted.addAll(waiter.held());
    waiter.held().clear();
    return true;
  }

  private boolean keepTrying(LockSet locks) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int taken = 0;
      while (taken < locks.size() && tryLockAsNewcomer(locks.get(taken))) {
        taken++;
      }
      if (taken == locks.size()) {
        return true;
      }
      unlockFirst(locks, taken);
      if (!awaitBriefly(locks.get(taken))) {
        break;
      }
    }
    return false;
  }

  private void giveBack(Waiter inTurn) {
    if (awaited != NONE) {
      awaited = NONE;
    }
    if (inTurn.mayHoldLocks()) {
      unlockAll(inTurn.held());
      inTurn.held().clear();
    }
  }

  /// A lock that a waiter must step aside for, or [#NONE].
  private int obstacle(LockSet wanted, Waiter waiter) {
    int lock = firstHeldForLong(wanted);
    return lock == NONE && waiter.isLong ? firstClaimed(wanted, waiter.ticket) : lock;
  }

  private int firstHeldForLong(LockSet locks) {
    for (int i = 0; i < locks.size(); i++) {
      if (isHeldForLong(locks.get(i))) {
        return locks.get(i);
      }
    }
    return NONE;
  }

  private int firstClaimed(LockSet locks, long beforeTicket) {
    for (int i = 0; i < locks.size(); i++) {
      if (queue.isClaimedBefore(beforeTicket, locks.get(i))) {
        return locks.get(i);
      }
    }
    return NONE;
  }

  void markAsHeldForLong(LockSet locks) {
    for (int i = 0; i < locks.size(); i++) {
      WORDS.setRelease(words, wordOf(locks.get(i)), HELD_FOR_LONG);
    }
  }

  private boolean tryLockAsNewcomer(int lock) {
    return awaited != lock && tryLock(lock);
  }

  boolean tryLockInTurn(int lock) {
    if (!tryLock(lock)) {
      awaited = lock;
      if (!awaitBriefly(lock) || !tryLock(lock)) {
        return false;
      }
    }
    if (awaited != NONE) {
      awaited = NONE;
    }
    return true;
  }

  private boolean tryLock(int lock) {
    return WORDS.compareAndSet(words, wordOf(lock), FREE, HELD);
  }

  /// Returns whether the lock was seen free.
  @SuppressWarnings("ThreadPriorityCheck") // The yield is a courtesy; nothing relies on it.
  private boolean awaitBriefly(int lock) {
    if (isHeldForLong(lock)) {
      return false;
    }
    for (int spin = 0; spin < SPINS; spin++) {
      Thread.onSpinWait();
      if ((long) WORDS.getAcquire(words, wordOf(lock)) == FREE) {
        return true;
      }
    }
    // The holder may be waiting for this very core.
    coreLent = true;
    Thread.yield();
    return (long) WORDS.getAcquire(words, wordOf(lock)) == FREE;
  }

  private void unlockFirst(LockSet locks, int count) {
    for (int i = 0; i < count; i++) {
      unlock(locks.get(i));
    }
  }

  private static int wordOf(int lock) {
    return (lock + 1) * WORDS_PER_CACHE_LINE;
  }
}
