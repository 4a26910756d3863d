package io.santoku.bench;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// How much more two threads get out of one store than one thread does. Both draw from the same
/// million keys. Rounds alternate, so that a noisy moment hits both.
public final class Scaling {
  private static final int KEYS = 1_000_000;
  private static final int WARM_UP_ROUNDS = 3;
  private static final int ROUNDS = 11;
  private static final long ROUND_NANOS = 400_000_000;

  private final Engine engine;
  private final Store store;
  private final ExecutorService threads;

  private Scaling(Engine engine, ExecutorService threads) {
    this.engine = engine;
    this.store = engine.openStore(1, null);
    this.threads = threads;
  }

  public static void main(String[] arguments) throws ExecutionException, InterruptedException {
    try (var engine = new Engine(InstantSource.system());
        ExecutorService threads = Executors.newFixedThreadPool(2)) {
      var scaling = new Scaling(engine, threads);
      try (var load = new KeyLoad(scaling.store, engine.allocator())) {
        load.fill(KEYS);
      }
      System.out.printf("%n%-12s%16s%16s%8s%n", "per second", "1 thread", "2 threads", "ratio");
      scaling.compare("reads", false);
      scaling.compare("writes", true);
    }
  }

  private void compare(String name, boolean writes)
      throws ExecutionException, InterruptedException {
    var one = new Samples();
    var two = new Samples();
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      double alone = perSecond(1, writes);
      double together = perSecond(2, writes);
      if (round >= 0) {
        one.add(alone);
        two.add(together);
      }
    }
    System.out.printf(
        "%-12s%,16.0f%,16.0f%8.2f%n",
        name, one.median(), two.median(), two.median() / one.median());
  }

  private double perSecond(int threadCount, boolean writes)
      throws ExecutionException, InterruptedException {
    long deadlineNanos = System.nanoTime() + ROUND_NANOS;
    var tasks = new ArrayList<Callable<Long>>();
    for (int i = 0; i < threadCount; i++) {
      tasks.add(() -> {
        try (var load = new KeyLoad(store, engine.allocator())) {
          return load.runUntil(deadlineNanos, KEYS, writes);
        }
      });
    }
    long operations = 0;
    for (Future<Long> result : threads.invokeAll(tasks)) {
      operations += result.get();
    }
    return operations * 1e9 / ROUND_NANOS;
  }
}
