package io.santoku.tarantool.box;

import io.santoku.engine.space.Space;
import io.santoku.tarantool.app.Caller;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// A cluster's shards, as an application reaches them. Any thread may call it.
public interface Shards {
  /// What `box` can do with a space, under the names of its host functions.
  enum Operation {
    INSERT,
    REPLACE,
    UPSERT,
    UPDATE,
    DELETE,
    GET,
    SELECT,
    COUNT,
    SIZE,
    MEMORY,

    /// Gives some tuples, and then the position to go on from, or nil.
    WALK
  }

  /// One use of a space. What an operation does not take is empty or zero.
  ///
  /// @param after for a walk that has begun
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Use(
      Operation operation,
      Space space,
      long indexId,
      long iterator,
      byte[] key,
      byte[] tuple,
      byte[] operations,
      long offset,
      long limit,
      byte @Nullable [] after) {}

  /// Each gives a MessagePack array of results, or fails with a [BoxException].
  interface Access {
    CompletableFuture<byte[]> use(Use use);

    CompletableFuture<byte[]> call(byte[] key, byte[] function, byte[] arguments);

    CompletableFuture<byte[]> callEverywhere(byte[] function, byte[] arguments);

    /// See [Procedures#command].
    CompletableFuture<byte[]> command(int slot, byte[] arguments);
  }

  /// Zero until the cluster has formed.
  int count();

  /// With the rights to spaces and functions of `userId`, and the caller's to keys.
  Access accessFor(Caller caller, int userId);
}
