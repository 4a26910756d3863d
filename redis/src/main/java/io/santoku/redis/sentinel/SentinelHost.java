package io.santoku.redis.sentinel;

import java.util.concurrent.CompletableFuture;

/// What a [SentinelDoor] needs of its server. No method may wait.
public interface SentinelHost {
  /// How long a successor may take to catch up.
  long FAILOVER_TIMEOUT_MILLIS = 10_000;

  /// The name under which clients know the set.
  String masterName();

  /// How long a node may be silent before it is called down.
  long downAfterMillis();

  /// Has the leader begin to hand over. The result is the text of an error reply, or empty.
  CompletableFuture<String> beginFailover();
}
