package io.santoku.cluster.forward;

import io.santoku.network.routing.Forwarder.Outcome;
import org.jspecify.annotations.Nullable;

/// A forwarded request, kept until its outcome is known.
final class Errand {
  /// Its place among all of its client's.
  final long serial;

  final byte[] introduction;
  final Outcome outcome;
  final int countedBytes;
  byte[] request;

  /// How many more times it may be sent when it may have run.
  int repeatsLeft;

  /// When it began to look for a leader. Null while it has had no need to.
  @Nullable Long strandedSinceNanos;

  Errand(long serial, byte[] introduction, byte[] request, Outcome outcome) {
    this.serial = serial;
    this.introduction = introduction;
    this.request = request;
    this.countedBytes = request.length;
    this.outcome = outcome;
  }
}
