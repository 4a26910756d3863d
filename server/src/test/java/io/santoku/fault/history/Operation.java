package io.santoku.fault.history;

/// A request and what became of it. Times are from before it was sent and after it was answered.
///
/// @param result the value read or compared with, the count that a write made, or the error
public record Operation(
    String node,
    Request request,
    Outcome outcome,
    String result,
    long startMicros,
    long endMicros) {
  public enum Outcome {
    ACKNOWLEDGED,
    /// It got an error, and so must never take effect.
    REFUSED,
    /// It got no answer, and so may take effect at any later time, or never.
    UNKNOWN
  }

  public boolean isAcknowledged() {
    return outcome == Outcome.ACKNOWLEDGED;
  }

  public boolean isRefused() {
    return outcome == Outcome.REFUSED;
  }

  /// Whether it is known to have changed the data.
  public boolean hasWritten() {
    return isAcknowledged()
        && switch (request.kind()) {
          case READ -> false;
          case WRITE -> true;
          case COMPARE_AND_SET -> result.equals(request.expected());
        };
  }

  boolean mayHaveWritten() {
    return outcome == Outcome.UNKNOWN && request.kind() != Request.Kind.READ;
  }

  /// A compare-and-set that fails is a read.
  boolean hasOnlyRead() {
    return isAcknowledged() && !hasWritten();
  }

  /// By when it took effect, if it did.
  long deadlineMicros() {
    return outcome == Outcome.UNKNOWN ? Long.MAX_VALUE : endMicros;
  }

  @Override
  public String toString() {
    return "[%s on %s, %,d to %,d us: %s '%s']"
        .formatted(request, node, startMicros, endMicros, outcome, result);
  }
}
