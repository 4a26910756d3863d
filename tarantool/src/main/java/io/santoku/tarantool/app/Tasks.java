package io.santoku.tarantool.app;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/// Work on other threads, for which a fiber yields in `tasks.lua`. A fiber has one at a time.
final class Tasks {
  private final Scheduler scheduler;

  Tasks(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  Map<String, HostFunction> functions() {
    return Map.of("task_outcome", this::outcome, "task_cancel", this::cancel);
  }

  /// The running fiber is woken when it is done.
  @SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality"})
  void follow(CompletableFuture<byte[]> task) {
    Fiber fiber = scheduler.running();
    fiber.task = task;
    task.whenComplete((_, _) -> {
      if (!task.isCancelled()) {
        scheduler.post(() -> {
          // Otherwise it has seen the outcome already, and now sleeps for another reason.
          if (fiber.task == task) {
            scheduler.wake(fiber.id);
          }
        });
      }
    });
  }

  /// Likewise for work that blocks, which is interrupted if the fiber gives up on it.
  @SuppressWarnings("FutureReturnValueIgnored")
  void start(Callable<byte[]> work) {
    var task = new CompletableFuture<byte[]>();
    Thread worker =
        Thread.startVirtualThread(() -> {
          try {
            task.complete(work.call());
          } catch (Exception | OutOfMemoryError failure) {
            task.completeExceptionally(failure);
          }
        });
    task.whenComplete((_, _) -> {
      if (task.isCancelled()) {
        worker.interrupt();
      }
    });
    follow(task);
  }

  /// Gives nothing while the task runs.
  private int outcome(LuaStack stack) {
    Fiber fiber = scheduler.running();
    CompletableFuture<byte[]> task = Objects.requireNonNull(fiber.task);
    if (!task.isDone()) {
      return 0;
    }
    fiber.task = null;
    if (task.isCompletedExceptionally()) {
      Throwable failure = task.exceptionNow();
      throw failure instanceof BoxException refusal
          ? refusal
          : ErrorCode.SYSTEM.with(Objects.requireNonNullElse(failure.getMessage(), failure));
    }
    stack.push(task.resultNow());
    return 1;
  }

  private int cancel(LuaStack stack) {
    Fiber fiber = scheduler.running();
    if (fiber.task != null) {
      fiber.task.cancel(true);
      fiber.task = null;
    }
    return 0;
  }
}
