package io.santoku.fault;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.fault.ClusterStatus.Move;
import io.santoku.fault.history.Operation;
import io.santoku.fault.history.Request;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A cluster of four nodes, one of which is by turns drained and added, through a series of
/// [Strike]s. It has one history, which is checked after each.
///
/// Clients keep asking every node for keys of every shard. So if two nodes ever served one shard,
/// both would append to its lists, and the history would not be linearizable.
final class ClusterTrial extends Experiment {
  private static final int SHARDS = 4;
  private static final int COPIES = 3;

  static final List<String> SETTINGS = List.of(Nodes.CLUSTER, "cluster-shards " + SHARDS);

  /// A step can be over before it is seen, and a move may skip it.
  private static final int CHANCES_TO_CATCH_A_STEP = 40;

  /// Enough for a snapshot, so that a new copy needs one.
  private static final int BALLAST_BYTES = 400 << 10;

  private static final Set<String> REFUSALS =
      Set.of("MOVED", "CLUSTERDOWN", "TRYAGAIN", "READONLY", "LOADING", "MASTERDOWN", "EXECABORT");

  private final List<String> tags =
      IntStream.range(0, SHARDS).mapToObj(ClusterTrial::tagIn).toList();
  private final List<Subject> subjects =
      tags.stream().flatMap(tag -> Subject.named(tag).stream()).toList();
  private @Nullable Node drained;

  ClusterTrial(Nodes nodes, long seed) {
    super(nodes, seed);
  }

  void form() throws IOException {
    nodes.form(COPIES);
    tags.forEach(tag -> askOwner("SET", tag + "ballast", "x".repeat(BALLAST_BYTES)));
    nodes.startJoiner();
    awaitBalance();
  }

  void run(Strike strike) {
    try (Traffic traffic = newTraffic(subjects)) {
      nodes.members().forEach(traffic::aimAt);
      awaitWrites();
      for (int chance = 1; !rebalanceAndTry(strike); chance++) {
        assertThat(chance).as("rebalancings without that step").isLessThan(CHANCES_TO_CATCH_A_STEP);
      }
      awaitWrites();
      linger(2000);
      nodes.restore();
      awaitBalance();
      awaitWrites();
    }
    check();
  }

  private static String tagIn(int shard) {
    return IntStream.iterate(0, n -> n + 1)
        .mapToObj(n -> "{" + n + "}")
        .filter(tag -> new Shard(shard, SHARDS).owns(Slots.of(tag.getBytes(US_ASCII))))
        .findFirst()
        .orElseThrow();
  }

  /// Returns whether it has struck. If not, the cluster is balanced again.
  private boolean rebalanceAndTry(Strike strike) {
    Node changed =
        drained == null ? nodes.members().get(random.nextInt(nodes.members().size())) : drained;
    String change = drained == null ? "DRAIN" : "ADD";
    drained = drained == null ? changed : null;
    await(
        "the cluster accepts " + change,
        () -> !changed.ask("CLUSTER", change, nodes.proxies.addressOf(changed)).isError());
    return awaitValue("the moves are over", () -> watch(strike));
  }

  /// Asks the placement leader again and again, for steps are short. Empty if it must be found
  /// anew.
  private Optional<Boolean> watch(Strike strike) {
    Node leader = placementLeader();
    long startNanos = System.nanoTime();
    try (RespClient client = leader.connect()) {
      while (System.nanoTime() - startNanos < TimeUnit.SECONDS.toNanos(1)) {
        var status = new ClusterStatus(client.query("CLUSTER", "STATUS"));
        for (Move move : status.moves()) {
          if (move.step() == strike.step() && !move.from().isEmpty() && !move.to().isEmpty()) {
            strike(strike.victim(), move, leader);
            return Optional.of(true);
          }
        }
        if (isAtRest(status)) {
          return Optional.of(false);
        }
        LockSupport.parkNanos(500_000);
      }
    } catch (UncheckedIOException _) {
      // It has stopped leading something while a reply waited.
    }
    return Optional.empty();
  }

  private void strike(Strike.Victim victim, Move move, Node placementLeader) {
    switch (victim) {
      case SOURCE -> nodes.named(move.from()).orElseThrow().kill();
      case TARGET -> nodes.named(move.to()).orElseThrow().kill();
      case PLACEMENT_LEADER -> placementLeader.kill();
      case PAUSED_SOURCE -> nodes.named(move.from()).orElseThrow().pause();
    }
    // Every shard has a majority left, and must go on.
    for (String tag : tags) {
      awaitAnswer(new Subject.Ledger(tag + "list"), () -> Request.write(history.newValue()));
    }
  }

  private Node placementLeader() {
    return awaitValue(
        "there is a placement leader",
        () ->
            nodes.running().stream()
                .filter(node ->
                    ClusterStatus.of(node)
                        .filter(status ->
                            status.placementLeader().equals(nodes.proxies.addressOf(node)))
                        .isPresent())
                .findFirst());
  }

  private boolean isAtRest(ClusterStatus status) {
    String empty = drained == null ? "" : nodes.proxies.addressOf(drained);
    return status.isBalanced()
        && status.nodes().size() == nodes.members().size()
        && status.nodes().stream()
            .allMatch(node ->
                node.field("alive").text().equals("yes")
                    && (node.field("copies").asLong() == 0)
                        == node.field("node").text().equals(empty));
  }

  private void awaitBalance() {
    ClusterStatus status =
        awaitValue(
            "the cluster is balanced",
            () -> ClusterStatus.of(placementLeader()).filter(this::isAtRest));
    for (String what : List.of("copies", "leaders")) {
      LongSummaryStatistics counts =
          status.nodes().stream()
              .filter(node -> node.field("copies").asLong() > 0)
              .mapToLong(node -> node.field(what).asLong())
              .summaryStatistics();
      assertThat(counts.getMax() - counts.getMin())
          .as("the spread of %s", what)
          .isLessThanOrEqualTo(1);
      assertThat(counts.getSum())
          .as(what)
          .isEqualTo(what.equals("copies") ? SHARDS * COPIES : SHARDS);
    }
  }

  private void check() {
    for (Subject subject : subjects) {
      awaitAnswer(subject, () -> Request.READ);
      subject.check(history.of(subject), key -> askOwner("LRANGE", key, 0, -1).texts());
    }
    checkRefusalsAreAmong(REFUSALS);
    for (String tag : tags) {
      assertThat(askOwner("STRLEN", tag + "ballast").asLong()).isEqualTo(BALLAST_BYTES);
      await(
          "exactly " + COPIES + " nodes have " + tag + ", and alike",
          () -> {
            List<String> copies =
                nodes.members().stream().flatMap(node -> copyOf(tag, node).stream()).toList();
            return copies.size() == COPIES && Set.copyOf(copies).size() == 1;
          });
    }
  }

  /// Empty if the node has none.
  private static Optional<String> copyOf(String tag, Node node) {
    try (RespClient client = node.connect()) {
      client.query("READONLY");
      List<Resp> parts =
          List.of(
              client.query("LRANGE", tag + "list", 0, -1),
              client.query("LRANGE", tag + "left", 0, -1),
              client.query("MGET", tag + "counter", tag + "register:1", tag + "register:2"),
              client.query("DIGEST", tag + "ballast"));
      return parts.stream().anyMatch(Resp::isError)
          ? Optional.empty()
          : Optional.of(parts.stream().map(Resp::wire).collect(joining()));
    } catch (UncheckedIOException busy) {
      return Optional.empty();
    }
  }

  private void awaitAnswer(Subject subject, Supplier<Request> request) {
    await(
        "some node serves " + subject,
        () ->
            nodes.running().stream()
                .anyMatch(node ->
                    attempt(node, subject, request.get())
                        .filter(Operation::isAcknowledged)
                        .isPresent()));
  }

  private Resp askOwner(Object... command) {
    return awaitValue(
        "some node serves " + command[1],
        () ->
            nodes.running().stream()
                .map(node -> node.ask(command))
                .filter(reply -> !reply.isError())
                .findFirst());
  }
}
