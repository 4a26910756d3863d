package io.santoku.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/// Runs tasks on a thread each, released together.
public final class Concurrently {
  private Concurrently() {}

  public static <T> List<T> run(List<Supplier<T>> tasks)
      throws InterruptedException, ExecutionException {
    var start = new CyclicBarrier(tasks.size());
    try (var threads = Executors.newFixedThreadPool(tasks.size())) {
      var futures = new ArrayList<Future<T>>();
      for (Supplier<T> task : tasks) {
        futures.add(
            threads.submit(() -> {
              start.await();
              return task.get();
            }));
      }
      var results = new ArrayList<T>();
      for (Future<T> future : futures) {
        results.add(future.get());
      }
      return results;
    }
  }
}
