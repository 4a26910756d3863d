package io.santoku.engine.lock;

import java.util.concurrent.locks.LockSupport;

/// The ways to take [PartitionLocks] for a thread that may wait, which an event loop may not.
public final class BlockingLocks {
  private static final long MIN_PARK_NANOS = 1000;
  private static final long MAX_PARK_NANOS = 1_000_000;

  private final PartitionLocks locks;

  public BlockingLocks(PartitionLocks locks) {
    this.locks = locks;
  }

  /// Joins the queue, and returns when it is the new waiter's turn.
  public Waiter awaitTurn() {
    Waiter waiter = join(false);
    parkUntilTurn(waiter);
    return waiter;
  }

  /// For the waiter whose turn it is, which it keeps however long the lock is held.
  public void lockInTurn(int lock) {
    for (long nanos = MIN_PARK_NANOS; !locks.tryLockInTurn(lock); ) {
      nanos = park(nanos);
    }
  }

  /// Returns when it holds `wanted`, and has the turn.
  public Waiter lockAllInTurn(LockSet wanted) {
    return gather(wanted, join(false));
  }

  /// Whoever is already waiting for one of the locks goes first.
  public void lockAll(LockSet wanted) {
    locks.giveWay();
    if (!locks.tryLockAll(wanted)) {
      locks.leave(lockAllInTurn(wanted));
    }
  }

  /// As [#lockAll], but it returns false rather than wait for a lock that is held for long.
  public boolean lockAllUnlessHeldForLong(LockSet wanted) {
    locks.giveWay();
    if (locks.isAnyHeldForLong(wanted)) {
      return false;
    }
    if (locks.tryLockAll(wanted)) {
      return true;
    }
    Waiter waiter = awaitTurn();
    boolean isHeld = gatherWhileInTurn(wanted, waiter);
    locks.leave(waiter);
    return isHeld;
  }

  /// As [#lockAll], and marks them as held for long, until [PartitionLocks#unlockAllAfterLong].
  public void lockAllForLong(LockSet wanted) {
    if (!locks.isAnyClaimed(wanted) && locks.tryLockAll(wanted)) {
      locks.markAsHeldForLong(wanted);
    } else {
      Waiter waiter = gather(wanted, join(true));
      locks.markAsHeldForLong(wanted);
      locks.leave(waiter);
    }
  }

  private Waiter gather(LockSet wanted, Waiter waiter) {
    do {
      parkUntilTurn(waiter);
    } while (!gatherWhileInTurn(wanted, waiter));
    return waiter;
  }

  /// Returns false if the waiter has stepped aside.
  private boolean gatherWhileInTurn(LockSet wanted, Waiter waiter) {
    for (long nanos = MIN_PARK_NANOS; !locks.gather(wanted, waiter); nanos = park(nanos)) {
      if (!waiter.hasTurn()) {
        return false;
      }
    }
    return true;
  }

  private Waiter join(boolean isLong) {
    Thread thread = Thread.currentThread();
    return locks.join(() -> LockSupport.unpark(thread), isLong);
  }

  /// Returns how long to park the next time.
  private long park(long nanos) {
    LockSupport.parkNanos(this, nanos);
    return Math.min(2 * nanos, MAX_PARK_NANOS);
  }

  private void parkUntilTurn(Waiter waiter) {
    boolean interrupted = false;
    while (!waiter.hasTurn()) {
      interrupted |= Thread.interrupted();
      LockSupport.park(this);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
