package io.santoku.network.routing;

/// Why a request for a shard has no reply. The message is for a client to read.
public final class Undelivered extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean mayHaveRun;

  public Undelivered(String reason, boolean mayHaveRun) {
    super(reason, null, false, false);
    this.mayHaveRun = mayHaveRun;
  }

  /// If not, it is certain that it has not run and never will.
  public boolean mayHaveRun() {
    return mayHaveRun;
  }
}
