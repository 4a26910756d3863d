package io.santoku.engine;

/// A declared transaction has come to need a lock that it did not declare, and that is taken. The
/// caller undoes its work, and tries again on a thread that may wait.
public final class LockBusyException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int lock;

  LockBusyException(int lock) {
    super("lock " + lock + " was not declared, and is busy", null, false, false);
    this.lock = lock;
  }

  public int lock() {
    return lock;
  }
}
