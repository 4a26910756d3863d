package io.santoku.engine;

import io.santoku.engine.lock.BlockingLocks;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.lock.Waiter;
import org.jspecify.annotations.Nullable;

/// The ways in which a [Transaction] begins, and the locks that it then holds.
///
/// A **declared** transaction names its locks and then takes all or none, without blocking:
///
///     transaction.locks().addKey(hash);
///     if (transaction.tryBegin()) { ... transaction.commit(); }
///
/// If that fails, it [joins the queue][#joinQueue] and tries again whenever it is woken. A
/// **dynamic** one [blocks for its turn][#beginDynamic], then locks whatever it touches. A
/// **long** one is declared, and [lets others go round it][#beginLong].
public abstract sealed class LockHolder permits Transaction {
  private enum State {
    IDLE,
    DECLARED,
    LONG,
    DYNAMIC
  }

  private final PartitionLocks locks;
  private final BlockingLocks blocking;
  private final LockSet lockSet = new LockSet();
  private @Nullable Waiter waiter;
  private State state = State.IDLE;

  LockHolder(PartitionLocks locks) {
    this.locks = locks;
    this.blocking = new BlockingLocks(locks);
  }

  /// Where to declare the locks of the transaction that is about to begin.
  public LockSet locks() {
    return lockSet;
  }

  /// Takes the declared locks. On failure they stay declared, for a try with a [Waiter] or for
  /// [#abandon].
  public boolean tryBegin() {
    require(State.IDLE);
    if (!locks.tryLockAll(lockSet)) {
      return false;
    }
    state = State.DECLARED;
    return true;
  }

  /// Queues for locks. `wake` is called, from any thread, whenever another try is worthwhile.
  public Waiter joinQueue(Runnable wake) {
    return locks.join(wake);
  }

  /// Takes the declared locks on behalf of a waiter, which on success is used up. On failure
  /// nothing stays declared, and this object is free for other work until the next try.
  public boolean tryBegin(Waiter queued) {
    require(State.IDLE);
    if (!locks.tryLockAll(lockSet, queued)) {
      abandon();
      return false;
    }
    waiter = queued;
    state = State.DECLARED;
    return true;
  }

  /// Gives up a waiter's place, and whatever locks it had gathered.
  public void leaveQueue(Waiter queued) {
    locks.leave(queued);
  }

  /// Forgets the locks declared for a transaction that will not begin.
  public void abandon() {
    require(State.IDLE);
    lockSet.clear();
  }

  /// Whether one of the declared locks is held by a [long][#beginLong] transaction.
  public boolean facesLongHolder() {
    return locks.isAnyHeldForLong(lockSet);
  }

  /// Blocks until it holds the declared locks, which it must release soon. Not for an event loop.
  public void beginWhenFree() {
    require(State.IDLE);
    blocking.lockAll(lockSet);
    state = State.DECLARED;
  }

  /// As [#beginWhenFree], for locks that it may keep for long. Only transactions that need one of
  /// them wait for it, and whatever queues behind a dynamic one that does.
  public void beginLong() {
    require(State.IDLE);
    blocking.lockAllForLong(lockSet);
    state = State.LONG;
  }

  /// Blocks until it is this transaction's turn. Not for an event loop.
  public void beginDynamic() {
    abandon();
    waiter = blocking.awaitTurn();
    state = State.DYNAMIC;
  }

  /// As [#beginDynamic], and goes on to block until it holds these locks.
  public void beginDynamic(LockSet first) {
    beginDynamic();
    for (int i = 0; i < first.size(); i++) {
      lockOnDemand(first.get(i));
    }
  }

  /// As [#beginDynamic()], and it keeps out whatever needs every lock, such as the start of a
  /// pause, without holding up anything else.
  public void beginDynamicAgainstExclusive() {
    beginDynamic();
    lockOnDemand(Partitions.UNUSED_LOCK);
  }

  /// Blocks until it holds every lock, those of spaces too. Not for an event loop.
  public void beginExclusive() {
    require(State.IDLE);
    lockSet.addEveryLock();
    waiter = blocking.lockAllInTurn(lockSet);
    state = State.DYNAMIC;
  }

  /// What tells the running dynamic transaction from any other, even one of this object.
  public @Nullable Object turn() {
    return waiter;
  }

  public boolean isDynamic() {
    return state == State.DYNAMIC;
  }

  public boolean isRunning() {
    return state != State.IDLE;
  }

  /// Adds a lock to those that it holds, unless that would take waiting.
  boolean tryToLock(int lock) {
    boolean isHeld = lockSet.contains(lock) || locks.tryLockBriefly(lock);
    if (isHeld) {
      lockSet.add(lock);
    }
    return isHeld;
  }

  /// Takes a lock for a moment's reading. Returns false if it is held already, and otherwise it
  /// must be [given back][#giveBack]. Only a dynamic transaction waits for it.
  boolean borrow(int lock) {
    if (lockSet.contains(lock)) {
      return false;
    } else if (isDynamic()) {
      blocking.lockInTurn(lock);
    } else if (!locks.tryLockBriefly(lock)) {
      throw new LockBusyException(lock);
    }
    return true;
  }

  void giveBack(int lock) {
    locks.unlock(lock);
  }

  /// Begins on one lock, or gives up if that is busy. For work that can be done later.
  boolean tryBeginOn(int lock) {
    locks.giveWay();
    lockSet.add(lock);
    if (tryBegin()) {
      return true;
    }
    abandon();
    return false;
  }

  /// Blocks until it holds one lock and, if `dynamic`, may go on to take others.
  void beginOn(int lock, boolean dynamic) {
    if (dynamic) {
      beginDynamic();
      lockOnDemand(lock);
    } else {
      lockSet.add(lock);
      beginWhenFree();
    }
  }

  /// For the housekeeper, which can afford only a short wait.
  boolean beginOnUnlessHeldForLong(int lock) {
    require(State.IDLE);
    lockSet.add(lock);
    if (!blocking.lockAllUnlessHeldForLong(lockSet)) {
      abandon();
      return false;
    }
    state = State.DECLARED;
    return true;
  }

  /// Makes sure that it holds a lock, which only a dynamic transaction can still take.
  void hold(int lock) {
    if (state == State.IDLE || !lockSet.contains(lock)) {
      lockOnDemand(lock);
    }
  }

  /// Gives back every lock, and the turn.
  void release() {
    if (state == State.LONG) {
      locks.unlockAllAfterLong(lockSet);
    } else {
      locks.unlockAll(lockSet);
    }
    lockSet.clear();
    state = State.IDLE;
    if (waiter != null) {
      locks.leave(waiter);
      waiter = null;
    }
  }

  private void lockOnDemand(int lock) {
    if (state != State.DYNAMIC) {
      throw new IllegalStateException("lock " + lock + " is not held");
    }
    blocking.lockInTurn(lock);
    lockSet.add(lock);
  }

  private void require(State expected) {
    if (state != expected) {
      throw new IllegalStateException("the transaction is " + state + ", not " + expected);
    }
  }
}
