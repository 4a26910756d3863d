package io.santoku.redis.command;

import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Whether the server follows a Redis, or anything that passes for one. Any thread may call it.
/// Addresses are unresolved.
public interface ReplicaOf {
  /// Completes when the server has its new role. It throws an error reply if it can have none.
  ///
  /// @param primary null for no one
  CompletableFuture<Void> follow(@Nullable InetSocketAddress primary);

  /// Whether it follows this primary, or goes on trying to.
  boolean isFollowing(InetSocketAddress primary);

  /// Whether its link is down, and it is set to serve no data then.
  boolean refusesStaleData();
}
