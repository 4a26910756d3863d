package io.santoku.cluster.member;

import io.santoku.engine.durability.Failures;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/// Work that may throw, on another thread.
public final class Tasks {
  private Tasks() {}

  /// For people to read, without the wrapping of a future.
  public static String describe(Throwable failure) {
    return Failures.describe(Failures.unwrap(failure));
  }

  /// The result also fails if the executor refuses.
  public static <T> CompletableFuture<T> submit(Executor executor, Callable<T> work) {
    var result = new CompletableFuture<T>();
    try {
      executor.execute(() -> {
        try {
          result.complete(work.call());
        } catch (Exception e) {
          result.completeExceptionally(e);
        }
      });
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(
          new IOException("the node is stopping, or has too much to do", e));
    }
    return result;
  }
}
