package io.santoku.engine;

/// A key was used as a type that it does not hold. Nothing has changed.
public final class WrongTypeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongTypeException() {
    super("Operation against a key holding the wrong kind of value", null, false, false);
  }
}
