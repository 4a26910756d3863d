package io.santoku.server.config;

/// A value that its setting cannot take. The message is the cause alone, in Redis's words where
/// Redis has any; the catcher adds where the value came from.
final class BadValueException extends Exception {
  private static final long serialVersionUID = 1;

  private final String reason;

  BadValueException(String reason) {
    super(reason);
    this.reason = reason;
  }

  String reason() {
    return reason;
  }
}
