package io.santoku.tarantool;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.network.routing.Undelivered;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/// One user's way to the leaders of the shards.
interface ShardLink {
  /// Gives the array of results, or fails with a [BoxException]. The shard may be [Shard#HOME].
  CompletableFuture<byte[]> ask(int shard, Request request);

  /// The reply to a request that has had none from its shard.
  static BoxException errorOf(Undelivered why, Request request) {
    return why.mayHaveRun() && request.writes()
        ? new BoxException(
            ErrorCode.SYNC_QUORUM_TIMEOUT.number(),
            "The outcome is unknown, and the request may or may not have taken effect: "
                + why.getMessage())
        : new BoxException(
            ErrorCode.NO_CONNECTION.number(),
            "The request has not reached its shard, and nothing was done: " + why.getMessage());
  }

  /// The error of one step, as that of a request whose other steps may have run. Two codes claim
  /// that nothing was done, and connectors send the whole request again after them.
  static BoxException ofOneStep(BoxException error) {
    boolean invitesRepeat =
        error.code() == ErrorCode.NO_CONNECTION.number()
            || error.code() == ErrorCode.WRONG_SCHEMA_VERSION.number();
    return invitesRepeat
        ? new BoxException(
            ErrorCode.SYSTEM.number(),
            "A step has failed, but others may have run: " + error.text())
        : error;
  }

  /// Why a future that stems from [#ask] has failed.
  static BoxException errorOf(@Nullable Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause instanceof BoxException refusal) {
      return refusal;
    }
    System.getLogger(ShardLink.class.getName())
        .log(System.Logger.Level.ERROR, "A request for a shard has failed", cause);
    return ErrorCode.SYSTEM.with("Internal error: " + cause);
  }
}
