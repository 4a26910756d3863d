package io.santoku.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.fault.history.Operation;
import io.santoku.fault.history.Request;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/// Some nodes, a seed, and the history of their clients.
abstract class Experiment {
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("fault.patience", 120));

  private static final long POLL_NANOS = 20_000_000;

  final Nodes nodes;
  final History history = new History();

  /// Only faults draw on it, so that a seed fixes their choices and delays.
  final RandomGenerator random;

  private final SplittableRandom clientSeeds;
  private final ReadWriteLock activity = new ReentrantReadWriteLock(true);

  Experiment(Nodes nodes, long seed) {
    var seeds = new SplittableRandom(seed);
    this.nodes = nodes;
    this.random = seeds.split();
    this.clientSeeds = seeds.split();
  }

  Traffic newTraffic(List<Subject> subjects) {
    return new Traffic(subjects, history, activity.readLock(), clientSeeds.split());
  }

  Client connect(Node node) {
    return new Client(node, node.port, history, clientSeeds.split());
  }

  /// Empty if the node is down.
  Optional<Operation> attempt(Node node, Subject subject, Request request) {
    try (Client client = connect(node)) {
      return Optional.of(client.run(subject, request));
    } catch (UncheckedIOException down) {
      return Optional.empty();
    }
  }

  void checkRefusalsAreAmong(Set<String> codes) {
    assertThat(history.since(0).filter(Operation::isRefused))
        .as("errors")
        .allMatch(refusal -> codes.contains(refusal.result().split(" ", 2)[0]));
  }

  /// Counted in writes, so that a slow machine is tested as hard as a fast one.
  void awaitWrites() {
    long fromMicros = history.nowMicros();
    int goal = random.nextInt(30, 120);
    await(
        "writes are acknowledged",
        () -> history.since(fromMicros).filter(Operation::hasWritten).count() >= goal);
  }

  /// Runs an action when no client of the [Traffic] is waiting for an answer.
  void whileClientsRest(Runnable action) {
    activity.writeLock().lock();
    try {
      action.run();
    } finally {
      activity.writeLock().unlock();
    }
  }

  /// Lets a seeded time pass, which varies the moment of the next fault.
  void linger(int maxMillis) {
    LockSupport.parkNanos(Duration.ofMillis(random.nextInt(maxMillis)).toNanos());
  }

  void await(String what, BooleanSupplier condition) {
    Boolean _ = awaitValue(what, () -> Optional.of(true).filter(_ -> condition.getAsBoolean()));
  }

  <T> T awaitValue(String what, Supplier<Optional<T>> source) {
    long startNanos = System.nanoTime();
    while (true) {
      Optional<T> value = source.get();
      if (value.isPresent()) {
        return value.get();
      }
      assertThat(nodes.crashed()).as("processes that ended by themselves").isEmpty();
      assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
          .as("the wait until %s, after %s", what, history.tally())
          .isLessThan(PATIENCE);
      LockSupport.parkNanos(POLL_NANOS);
    }
  }
}
