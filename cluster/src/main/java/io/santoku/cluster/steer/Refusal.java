package io.santoku.cluster.steer;

import java.io.IOException;

/// That a [Request] will not be carried out, so that asking again is of no use.
final class Refusal extends IOException {
  private static final long serialVersionUID = 1;

  Refusal(String reason) {
    super(reason);
  }
}
