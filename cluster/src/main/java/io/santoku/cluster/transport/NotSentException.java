package io.santoku.cluster.transport;

import java.io.IOException;

/// A request has failed without leaving this node.
public final class NotSentException extends IOException {
  private static final long serialVersionUID = 1;

  NotSentException(String reason) {
    super(reason);
  }
}
