package io.santoku.engine.lock;

import org.jspecify.annotations.Nullable;

/// A transaction's place in the queue of those that may wait for locks.
public final class Waiter {
  final Runnable wake;

  /// The locks that it has gathered during its turn.
  private @Nullable LockSet held;

  private volatile boolean hasTurn;

  Waiter(Runnable wake) {
    this.wake = wake;
  }

  /// Once true, nobody wakes the waiter again: it must keep trying until it has its locks.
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

  void giveTurn() {
    hasTurn = true;
  }
}
