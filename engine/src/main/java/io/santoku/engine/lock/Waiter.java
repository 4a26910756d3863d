package io.santoku.engine.lock;

/// A transaction's place in the queue of those that may wait for locks.
public final class Waiter {
  final Runnable wake;

  /// The locks that it has gathered during its turn.
  final LockSet held = new LockSet();

  private volatile boolean hasTurn;

  Waiter(Runnable wake) {
    this.wake = wake;
  }

  /// Once true, nobody wakes the waiter again: it must keep trying until it has its locks.
  public boolean hasTurn() {
    return hasTurn;
  }

  void giveTurn() {
    hasTurn = true;
  }
}
