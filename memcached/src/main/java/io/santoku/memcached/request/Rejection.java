package io.santoku.memcached.request;

/// Ends the parsing or running of a request, before it has changed anything.
public final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Failure failure;

  public Rejection(Failure failure) {
    super(failure.line(), null, false, false);
    this.failure = failure;
  }

  public Failure failure() {
    return failure;
  }
}
