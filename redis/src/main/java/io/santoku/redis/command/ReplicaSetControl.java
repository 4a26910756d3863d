package io.santoku.redis.command;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// What `RAFT` and `FAILOVER` need of a replica set. Nodes are named by their Raft addresses. No
/// method waits: each throws an error reply, or returns a result that may fail with the reason.
public interface ReplicaSetControl {
  /// This node, and then each member. The values are strings and longs.
  record Status(Map<String, Object> node, List<Map<String, Object>> members) {}

  /// A replica, by the address of its Redis port.
  record Target(String host, long port) {}

  Status status();

  CompletableFuture<?> add(String node, boolean isVoter);

  CompletableFuture<?> remove(String node);

  CompletableFuture<?> replace(String old, String successor);

  CompletableFuture<?> promote(String node);

  /// As [#beginFailover], but on any member, like the changes above.
  CompletableFuture<?> beginHandover(String node);

  /// With no target, the voter that is furthest takes over. A timeout of zero is none.
  void beginFailover(@Nullable Target target, long timeoutMillis);

  /// Returns false if none is under way.
  boolean abortFailover();
}
