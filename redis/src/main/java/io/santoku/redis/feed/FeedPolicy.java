package io.santoku.redis.feed;

import io.santoku.network.OutputLimit;
import java.nio.file.Path;
import java.time.Duration;

/// How replicas are fed. The server may replace it at any time.
///
/// @param backlogLife after the last replica has gone; zero for ever
/// @param timeout for which a replica may be silent
/// @param limit on the writes that a replica has yet to be sent
/// @param scratchDirectory where snapshots wait to be sent
public record FeedPolicy(
    long backlogBytes,
    Duration backlogLife,
    Duration pingPeriod,
    Duration timeout,
    OutputLimit limit,
    Path scratchDirectory) {

  /// A replica that resumes from the backlog must not be dropped for that.
  long maxLagBytes() {
    return Math.max(limit.dropAtBytes(), backlogBytes);
  }
}
