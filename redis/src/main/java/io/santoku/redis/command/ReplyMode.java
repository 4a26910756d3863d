package io.santoku.redis.command;

/// Which of a client's requests are answered, as set by `CLIENT REPLY`.
public enum ReplyMode {
  ON,
  OFF,
  /// The running command has asked that the next go unanswered.
  SKIP_NEXT,
  SKIP;

  /// The mode once a request has been dealt with.
  public ReplyMode next() {
    return switch (this) {
      case ON, SKIP -> ON;
      case OFF -> OFF;
      case SKIP_NEXT -> SKIP;
    };
  }
}
