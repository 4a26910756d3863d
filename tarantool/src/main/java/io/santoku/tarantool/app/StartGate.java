package io.santoku.tarantool.app;

import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/// Keeps requests from a shard's application until its file has set the triggers and functions that
/// they count on. Only the application's thread uses it.
final class StartGate {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private record Held(Request request, long sinceNanos) {}

  private final CompletableFuture<Long> homeVersion;
  private final Queue<Held> held = new ArrayDeque<>();
  private boolean isOpen;

  /// @param homeVersion that of the schema when the file had ended in this node's home store
  StartGate(CompletableFuture<Long> homeVersion) {
    this.homeVersion = homeVersion;
  }

  /// Returns whether it has taken the request.
  boolean holds(Request request) {
    if (isOpen || request.kind() == Request.Kind.APP) {
      return false;
    }
    if (held.size() < Scheduler.MAX_FIBERS) {
      held.add(new Held(request, System.nanoTime()));
      return true;
    }
    return refuse(request);
  }

  boolean isAwaited() {
    return !held.isEmpty();
  }

  /// Whether the shard has all that the file has defined, so that no more is to be waited for.
  boolean hasWholeSchema(Spaces spaces) {
    return homeVersion.state() == Future.State.SUCCESS
        && spaces.clusterVersion() >= homeVersion.resultNow();
  }

  void setOpen(boolean opens, Consumer<Request> admit) {
    isOpen = opens;
    for (Held first; opens && (first = held.poll()) != null; ) {
      admit.accept(first.request);
    }
  }

  void refuseOverdue(Consumer<Request> admit) {
    while (!held.isEmpty() && System.nanoTime() - held.element().sinceNanos > PATIENCE.toNanos()) {
      Request request = held.remove().request;
      if (!refuse(request)) {
        admit.accept(request);
      }
    }
  }

  /// Returns false for a session's end, which has nobody to tell.
  private static boolean refuse(Request request) {
    Procedures.Completion completion = request.completion();
    if (completion != null) {
      completion.failed(
          new BoxException(ErrorCode.LOADING.number(), "The shard's application has yet to start"),
          0);
    }
    return completion != null;
  }
}
