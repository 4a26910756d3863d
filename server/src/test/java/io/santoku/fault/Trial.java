package io.santoku.fault;

import io.santoku.fault.history.Operation;
import io.santoku.fault.history.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// One set's life through a series of [Scenario]s, with one history that is checked after each.
final class Trial extends Experiment {
  /// The errors that tell a client to try again or elsewhere.
  private static final Set<String> REFUSALS =
      Set.of("READONLY", "LOADING", "MASTERDOWN", "EXECABORT");

  private @Nullable Traffic traffic;

  Trial(Nodes nodes, long seed) {
    super(nodes, seed);
  }

  void run(Scenario scenario) throws IOException {
    try (var current = newTraffic(Subject.ALL)) {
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

  /// Waits until it answers both a write and a read with an error.
  void awaitRefusals(Node node) {
    await(node + " refuses a write", () -> tryWrite(node).filter(Operation::isRefused).isPresent());
    await(
        node + " refuses a read",
        () ->
            attempt(node, Subject.ALL.getFirst(), Request.READ)
                .filter(Operation::isRefused)
                .isPresent());
  }

  void awaitIdenticalReplicas() {
    whileClientsRest(() -> await("the replicas are identical", this::areIdentical));
  }

  private void check() {
    for (Subject subject : Subject.ALL) {
      nodes.members().forEach(node -> awaitRead(node, subject));
      subject.check(history.of(subject), this::readList);
    }
    checkRefusalsAreAmong(REFUSALS);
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
}
