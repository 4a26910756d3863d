package io.santoku.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.fault.history.Operation;
import io.santoku.fault.history.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/// One set's life through a series of [Scenario]s, with one history that is checked after each.
final class Trial {
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("fault.patience", 120));

  private static final long POLL_NANOS = 20_000_000;

  /// The errors that tell a client to try again or elsewhere.
  private static final Set<String> REFUSALS =
      Set.of("READONLY", "LOADING", "MASTERDOWN", "EXECABORT");

  final Nodes nodes;
  final History history = new History();

  /// Only scenarios draw on it, so that a seed fixes their choices and delays.
  final RandomGenerator random;

  private final SplittableRandom clientSeeds;
  private final ReadWriteLock activity = new ReentrantReadWriteLock(true);
  private @Nullable Traffic traffic;

  Trial(Nodes nodes, long seed) {
    var seeds = new SplittableRandom(seed);
    this.nodes = nodes;
    this.random = seeds.split();
    this.clientSeeds = seeds.split();
  }

  void run(Scenario scenario) throws IOException {
    try (var current = new Traffic(history, activity.readLock(), clientSeeds.split())) {
      traffic = current;
      nodes.members().forEach(current::aimAt);
      awaitWrites();
      scenario.strike(this);
      nodes.restore();
      awaitWrites();
      nodes.members().forEach(this::awaitRead);
    }
    check();
  }

  /// It waits to be added, and has clients from the start.
  Node startNewcomer() throws IOException {
    Node newcomer = nodes.startNewcomer();
    Objects.requireNonNull(traffic).aimAt(newcomer);
    return newcomer;
  }

  Client connect(Node node) {
    return new Client(node, history, clientSeeds.split());
  }

  Node leader() {
    return leaderAmong(nodes.members());
  }

  /// Waits for one of them to acknowledge a write.
  Node leaderAmong(List<Node> candidates) {
    return awaitValue(
        "one of " + candidates + " leads",
        () ->
            candidates.stream()
                .filter(Node::isRunning)
                .filter(node -> tryWrite(node).filter(Operation::isAcknowledged).isPresent())
                .findFirst());
  }

  /// In a seeded order.
  List<Node> followersOf(Node leader) {
    var followers = new ArrayList<>(nodes.without(List.of(leader)));
    Collections.shuffle(followers, random);
    return followers;
  }

  /// Counted in writes, so that a slow machine is tested as hard as a fast one.
  void awaitWrites() {
    long fromMicros = history.nowMicros();
    int goal = random.nextInt(30, 120);
    await(
        "writes are acknowledged",
        () -> history.since(fromMicros).filter(Operation::hasWritten).count() >= goal);
  }

  /// Waits until it answers both a write and a read with an error.
  void awaitRefusals(Node node) {
    await(node + " refuses a write", () -> tryWrite(node).filter(Trial::isRefusal).isPresent());
    await(
        node + " refuses a read",
        () ->
            attempt(node, Subject.ALL.getFirst(), Request.READ)
                .filter(Trial::isRefusal)
                .isPresent());
  }

  void awaitIdenticalReplicas() {
    whileClientsRest(() -> await("the replicas are identical", this::areIdentical));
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

  private void check() {
    for (Subject subject : Subject.ALL) {
      nodes.members().forEach(node -> awaitRead(node, subject));
      subject.check(history.of(subject), this::readList);
    }
    assertThat(history.since(0).filter(Trial::isRefusal))
        .as("errors")
        .allMatch(refusal -> REFUSALS.contains(refusal.result().split(" ", 2)[0]));
    awaitIdenticalReplicas();
  }

  private boolean areIdentical() {
    List<Optional<Map<String, String>>> digests =
        nodes.members().stream().map(Digests::of).toList();
    return digests.getFirst().isPresent() && digests.stream().distinct().count() == 1;
  }

  private List<String> readList(String key) {
    Node node = nodes.members().getFirst();
    return awaitValue(
            node + " serves " + key,
            () -> Optional.of(node.ask("LRANGE", key, 0, -1)).filter(reply -> !reply.isError()))
        .texts();
  }

  private void awaitRead(Node node) {
    awaitRead(node, Subject.ALL.getFirst());
  }

  private void awaitRead(Node node, Subject subject) {
    await(
        node + " serves a read",
        () -> attempt(node, subject, Request.READ).filter(Operation::isAcknowledged).isPresent());
  }

  private Optional<Operation> tryWrite(Node node) {
    return attempt(node, Subject.ALL.getFirst(), Request.write(history.newValue()));
  }

  /// Empty if the node is down.
  private Optional<Operation> attempt(Node node, Subject subject, Request request) {
    try (Client client = connect(node)) {
      return Optional.of(client.run(subject, request));
    } catch (UncheckedIOException down) {
      return Optional.empty();
    }
  }

  private static boolean isRefusal(Operation operation) {
    return operation.outcome() == Operation.Outcome.REFUSED;
  }
}
