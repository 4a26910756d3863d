package io.santoku.cluster.transport;

import io.netty.handler.ssl.NotSslRecordException;
import java.util.Objects;

/// Says in a few words why something failed.
final class Reasons {
  private static final int MAX_DEPTH = 8;
  private static final int MAX_LENGTH = 200;

  private Reasons() {}

  static String of(Throwable failure) {
    Throwable root = failure;
    for (int depth = 0; depth < MAX_DEPTH && root.getCause() != null; depth++) {
      root = root.getCause();
    }
    if (root instanceof NotSslRecordException) {
      return "it does not use TLS";
    }
    String text = Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    return text.substring(0, Math.min(text.length(), MAX_LENGTH));
  }
}
