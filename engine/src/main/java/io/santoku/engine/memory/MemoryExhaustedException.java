package io.santoku.engine.memory;

/// The system gave no more memory, or a buffer met its bound. The failed operation changed nothing.
public final class MemoryExhaustedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MemoryExhaustedException(String message) {
    super(message);
  }
}
