package io.santoku.redis.command;

import io.santoku.redis.protocol.Request;
import java.util.function.Predicate;

/// Where a command runs in a cluster.
public sealed interface Route {
  /// On the shard of its keys, which must share a slot; with none, on the node that was asked.
  record ByKeys() implements Route {}

  /// As [ByKeys], except that the router gives each shard its own keys. Every argument is one.
  record Split(Merge merge) implements Route {}

  /// On every shard, or for a cluster client on those that the node leads.
  record EveryShard(Merge merge) implements Route {}

  /// On one of those shards after another, as the [ShardCursor] at an argument says.
  record ByCursor(int index) implements Route {}

  /// On the leader of the home store, if the request passes the test.
  record HomeLeader(Predicate<Request> test) implements Route {}

  /// As [ByKeys], except that the router answers with an error.
  record NotOnRouter(String error) implements Route {}
}
