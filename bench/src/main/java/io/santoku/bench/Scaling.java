package io.santoku.bench;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Durability;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.engine.durability.SyncMode;
import io.santoku.engine.effect.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// How much more two threads get out of one store than one thread does. Both draw from the same
/// keys. Rounds alternate, so that a noisy moment hits both.
public final class Scaling {
  private static final int WARM_UP_ROUNDS = 3;
  private static final long MAX_LOG_BYTES = 1L << 30;

  private record Plan(int keys, int rounds, long roundNanos) {}

  private record Round(double perSecond, double cpuNanosEach) {}

  private final Plan plan;
  private final Durability durability;
  private final Store store;
  private final ExecutorService threads;

  private Scaling(Plan plan, Durability durability, ExecutorService threads) {
    this.plan = plan;
    this.durability = durability;
    this.store = durability.store();
    this.threads = threads;
  }

  /// The arguments are the keys, the rounds, a round's seconds, a directory, `appendfsync`, and
  /// then `off`, `on` or both for the log.
  public static void main(String[] arguments)
      throws ExecutionException, InterruptedException, IOException {
    var plan =
        new Plan(
            Integer.parseInt(arguments[0]),
            Integer.parseInt(arguments[1]),
            (long) (Double.parseDouble(arguments[2]) * 1e9));
    for (String log : List.of(arguments).subList(5, arguments.length)) {
      var disk = new LocalDisk(Files.createTempDirectory(Path.of(arguments[3]), log));
      var policy =
          new DurabilityPolicy(
              log.equals("on"), SyncMode.named(arguments[4]), List.of(), 0, 0, 1, true);
      try (var engine = new Engine(InstantSource.system());
          ExecutorService threads = Executors.newFixedThreadPool(2)) {
        var durability = new Durability(engine, 1, Set.of(), disk, policy);
        try {
          durability.recover(false);
          new Scaling(plan, durability, threads).run("log " + log);
        } finally {
          durability.close(ShutdownMode.SAVE_NOTHING);
        }
      }
    }
  }

  private void run(String title) throws ExecutionException, InterruptedException {
    try (var load = new KeyLoad(store, store.allocator())) {
      load.fill(plan.keys());
    }
    compare(new Figures(title, "reads"), false);
    compare(new Figures(title, "writes"), true);
  }

  private void compare(Figures figures, boolean writes)
      throws ExecutionException, InterruptedException {
    var one = new Samples();
    var two = new Samples();
    var cpuOfOne = new Samples();
    var cpuOfTwo = new Samples();
    var distance = new Samples();
    for (int round = -WARM_UP_ROUNDS; round < plan.rounds(); round++) {
      Round alone = measure(1, writes);
      Round together = measure(2, writes);
      if (round >= 0) {
        one.add(alone.perSecond());
        two.add(together.perSecond());
        cpuOfOne.add(alone.cpuNanosEach());
        cpuOfTwo.add(together.cpuNanosEach());
        distance.add(CoreDistance.nanos(threads));
      }
    }
    figures.print("one_per_second", one.median());
    figures.print("two_per_second", two.median());
    figures.print("ratio", two.median() / one.median());
    figures.print("one_cpu_ns", cpuOfOne.median());
    figures.print("two_cpu_ns", cpuOfTwo.median());
    figures.print("cache_line_ns", distance.median());
  }

  private Round measure(int threadCount, boolean writes)
      throws ExecutionException, InterruptedException {
    settle();
    long startCpuNanos = cpuNanos();
    long startNanos = System.nanoTime();
    Callable<Long> task =
        () -> {
          try (var load = new KeyLoad(store, store.allocator())) {
            return load.runUntil(startNanos + plan.roundNanos(), plan.keys(), writes);
          }
        };
    double operations = 0;
    for (Future<Long> result : threads.invokeAll(Collections.nCopies(threadCount, task))) {
      operations += result.get();
    }
    return new Round(
        operations * 1e9 / (System.nanoTime() - startNanos),
        (cpuNanos() - startCpuNanos) / operations);
  }

  /// Keeps one round's syncing out of the next, and the log from filling the disk.
  private void settle() {
    Journal journal = store.journal();
    if (journal != null && journal.isRecording()) {
      durability.sync(journal.safePosition()).join();
    }
    if (durability.status().logBytes() > MAX_LOG_BYTES) {
      durability.snapshot().join();
    }
  }

  private static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }
}
