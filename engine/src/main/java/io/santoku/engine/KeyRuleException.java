package io.santoku.engine;

import org.jspecify.annotations.Nullable;

/// Changes were refused for the sake of a [KeyRule], and none of them has been made. The message is
/// for the client, and has one line.
public final class KeyRuleException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public KeyRuleException(String message, @Nullable RuntimeException cause) {
    super(message.replaceAll("\\p{Cntrl}", " "), cause, false, false);
  }
}
