package io.santoku.engine.lock;

import org.jspecify.annotations.Nullable;

/// A transaction's place in the queue of those that may wait for locks.
public final class Waiter {
  static final int NONE = -1;

  final Runnable wake;

  /// Its number in the order of arrival.
  final long ticket;

  /// Whether it means to hold its locks for long.
  final boolean isLong;

  // Guarded by the queue.

  /// The lock for which it is waiting aside, or [#NONE].
  int asideFor = NONE;

  /// Every lock for which it has had to, or null.
  @Nullable LockSet claimed;

  /// The locks that it has gathered during its turn.
  private @Nullable LockSet held;

  private volatile boolean hasTurn;

  Waiter(Runnable wake, long ticket, boolean isLong) {
    this.wake = wake;
    this.ticket = ticket;
    this.isLong = isLong;
  }

  /// While it is true, nobody wakes the waiter: it must keep trying. A try may make it false again,
  /// by meeting a lock that is held for long.
  public boolean hasTurn() {
    return hasTurn;
  }

  LockSet held() {
    if (held == null) {
      held = new LockSet();
    }
    return held;
  }

  boolean mayHoldLocks() {
    return held != null;
  }

  void setHasTurn(boolean hasTurn) {
    this.hasTurn = hasTurn;
  }
}
