package io.santoku.engine.tuple;

/// A refusal that a client is told of. It is no bug, so it has no stack trace.
public final class BoxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;

  /// The code is an [ErrorCode]'s number, or one of an application's own.
  public BoxException(int code, String text) {
    super(text, null, false, false);
    this.code = code;
  }

  public int code() {
    return code;
  }

  public String text() {
    return String.valueOf(getMessage());
  }
}
