package io.santoku.engine.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Threads;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/// Threads for tests, whose failures become the test's.
public final class Concurrently {
  private Concurrently() {}

  /// Gives each thread its number, and waits for all: memory must outlive those that use it.
  public static void run(int threads, IntConsumer task) {
    var failures = new ConcurrentLinkedQueue<Throwable>();
    var builder =
        Thread.ofPlatform()
            .daemon()
            .uncaughtExceptionHandler((_, failure) -> failures.add(failure));
    IntStream.range(0, threads)
        .mapToObj(number -> builder.start(() -> task.accept(number)))
        .toList()
        .forEach(Threads::joinUninterruptibly);
    assertThat(failures).isEmpty();
  }

  /// The limit only turns a hang into a failure.
  public static void await(String what, BooleanSupplier condition) {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - startNanos).as(what).isLessThan(TimeUnit.SECONDS.toNanos(40));
      LockSupport.parkNanos(100_000);
    }
  }
}
