package io.santoku.redis.command;

import io.santoku.engine.durability.Failures;
import io.santoku.redis.protocol.Reply;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Something that a command's reply waits for, while other clients are served.
///
/// @param event it is cancelled if the client leaves
public record Awaited(CompletableFuture<?> event, boolean mayLastForever, Answer answer) {
  /// Writes the reply, or throws an error reply, on the client's event loop.
  public interface Answer {
    void give(@Nullable String failure, Reply reply);
  }

  public Awaited(CompletableFuture<?> event, Answer answer) {
    this(event, false, answer);
  }

  /// Why the event failed, or null.
  public @Nullable String failure() {
    return event.isCompletedExceptionally() ? Failures.describe(event.exceptionNow()) : null;
  }
}
