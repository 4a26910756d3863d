package io.santoku.fault.history;

/// Something in a history that a single copy of the data could not have done.
public final class Violation extends AssertionError {
  private static final long serialVersionUID = 1;

  public enum Kind {
    /// An acknowledged write is gone.
    LOST_WRITE,
    /// A client saw a write that was refused, never sent, never committed, doubled or torn.
    PHANTOM,
    /// The order of the data contradicts that of time, as with a stale read.
    OUT_OF_ORDER
  }

  private final Kind kind;

  Violation(Kind kind, String evidence) {
    super(kind + ": " + evidence);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
