package io.santoku.engine.effect;

/// Stored bytes make no sense.
public final class MalformedDataException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedDataException(String problem) {
    super(problem);
  }
}
