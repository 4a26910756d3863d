package io.santoku.redis.command;

import io.santoku.engine.durability.Failures;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Something that a command's reply waits for, while other clients are served.
///
/// A wait that *blocks* can also be ended by its timeout or by `CLIENT UNBLOCK`, which complete the
/// event with null. Only one completion counts, so whoever would serve a blocked client knows from
/// [CompletableFuture#complete] whether it has.
///
/// @param event it is cancelled if the client leaves
/// @param mayLastForever whether the client is dropped as soon as it stops sending
/// @param timeoutMillis zero for none
public record Awaited(
    CompletableFuture<?> event,
    boolean blocks,
    boolean mayLastForever,
    long timeoutMillis,
    Answer answer) {

  /// Writes the reply, or throws an error reply, on the client's event loop.
  public interface Answer {
    void give(@Nullable String failure, Reply reply);
  }

  /// A wait for the server's own work, which nobody can cut short.
  public Awaited(CompletableFuture<?> event, Answer answer) {
    this(event, false, false, 0, answer);
  }

  /// A wait for the server's own work, answered with `OK`, or with these words and why it failed.
  public static Awaited thenOk(CompletableFuture<?> event, String errorStart) {
    return new Awaited(
        event,
        (failure, reply) -> {
          if (failure != null) {
            throw new ErrorReply(errorStart + failure);
          }
          reply.ok();
        });
  }

  public static Awaited blocking(
      CompletableFuture<?> event, boolean mayLastForever, long timeoutMillis, Answer answer) {
    return new Awaited(event, true, mayLastForever, timeoutMillis, answer);
  }

  /// Ends the wait as its timeout would, or with an error. Returns false if it does not block, or
  /// is over already. Any thread may call it.
  public boolean unblock(boolean withError) {
    if (!blocks) {
      return false;
    }
    return withError
        ? event.completeExceptionally(
            new ErrorReply("UNBLOCKED client unblocked via CLIENT UNBLOCK"))
        : event.complete(null);
  }

  /// Once the event has happened, writes the reply or throws an error reply.
  public void finish(Reply reply) {
    Throwable failure = event.isCompletedExceptionally() ? event.exceptionNow() : null;
    if (failure instanceof ErrorReply refusal) {
      throw refusal;
    }
    answer.give(failure == null ? null : Failures.describe(failure), reply);
  }
}
