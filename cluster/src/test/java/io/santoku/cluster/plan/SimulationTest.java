package io.santoku.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.cluster.plan.Node.State;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// `-Dplan.seeds=N` runs N times as many.
class SimulationTest {
  private static final int SEEDS = Integer.getInteger("plan.seeds", 1);
  private static final int COPIES = 3;

  static Stream<Arguments> largeClusters() {
    return IntStream.range(0, SEEDS)
        .boxed()
        .flatMap(seed -> IntStream.of(0, 3, 5).mapToObj(zones -> Arguments.of(seed, zones)));
  }

  static IntStream smallClusters() {
    return IntStream.range(0, 60 * SEEDS);
  }

  @ParameterizedTest
  @MethodSource("largeClusters")
  void twoHundredNodesStayBalancedWithLittleMovement(int seed, int zones) {
    IntFunction<String> zoneOf = node -> zones == 0 ? "" : "zone" + node % zones;
    var cluster =
        new Simulation(
            new Random(seed),
            new Planner(COPIES, 32),
            1024,
            IntStream.range(0, 180).mapToObj(zoneOf).toList());
    System.out.printf("%nSeed %d: 1,024 shards, %d copies, %d zones%n", seed, COPIES, zones);
    System.out.println(
        "event             nodes  copied  at least  handovers  spread of copies, leaders");
    assertThat(settle(cluster, "formed", zones)).isEqualTo(new Simulation.Cost(0, 0, 0));

    IntStream.range(180, 199).mapToObj(zoneOf).forEach(cluster::join);
    settle(cluster, "19 join", zones);
    cluster.join(zoneOf.apply(199));
    settle(cluster, "1 joins", zones);
    cluster.changeAny(State.ACTIVE, State.DOWN);
    while (cluster.round()) {}
    cluster.changeAny(State.DOWN, State.ACTIVE);
    assertThat(settle(cluster, "1 restarts", zones).copied()).isZero();
    cluster.changeAny(State.ACTIVE, State.DEAD);
    settle(cluster, "1 dies", zones);
    IntStream.range(0, 10).forEach(_ -> cluster.changeAny(State.ACTIVE, State.DRAINING));
    settle(cluster, "10 drain", zones);
    IntStream.range(0, 3).forEach(_ -> cluster.changeAny(State.ACTIVE, State.DEAD));
    IntStream.range(200, 205).mapToObj(zoneOf).forEach(cluster::join);
    settle(cluster, "3 die, 5 join", zones);
    if (zones > COPIES) {
      cluster
          .named(node -> node.zone().equals("zone0"))
          .forEach(node -> cluster.change(node, State.DEAD));
      settle(cluster, "a zone dies", zones);
    }
  }

  @ParameterizedTest
  @MethodSource("smallClusters")
  void anyEventsInTheMidstOfMovesEndInBalance(int seed) {
    runEvents(seed, 0, Simulation::settle);
  }

  @ParameterizedTest
  @MethodSource("smallClusters")
  void pinsHoldThroughAnyEvents(int seed) {
    runEvents(seed, 2, Simulation::comeToRest);
  }

  private static void runEvents(int seed, int pinsPerEvent, Consumer<Simulation> check) {
    var random = new Random(seed);
    int zones = random.nextInt(5);
    IntFunction<String> anyZone = _ -> zones == 0 ? "" : "zone" + random.nextInt(zones);
    var cluster =
        new Simulation(
            random,
            new Planner(1 + random.nextInt(5), 1 + random.nextInt(4)),
            1 + random.nextInt(40),
            IntStream.range(0, 1 + random.nextInt(8)).mapToObj(anyZone).toList());
    for (int event = 1; event <= 24; event++) {
      boolean hasSpare = cluster.named(node -> node.state() == State.ACTIVE).size() > 1;
      switch (random.nextInt(hasSpare ? 9 : 5)) {
        case 0, 1 -> cluster.join(anyZone.apply(0));
        case 2 -> cluster.setCopies(1 + random.nextInt(5));
        case 3 -> cluster.changeAny(State.DEAD, State.ACTIVE);
        case 4 -> cluster.changeAny(State.DRAINING, State.ACTIVE);
        case 5 -> cluster.changeAny(State.ACTIVE, State.DRAINING);
        case 6 -> cluster.changeAny(State.DOWN, State.DEAD);
        default -> cluster.changeAny(State.ACTIVE, State.DOWN);
      }
      IntStream.range(0, pinsPerEvent).forEach(_ -> cluster.pinAny());
      IntStream.range(0, random.nextInt(4)).forEach(_ -> cluster.round());
      if (event % 8 == 0) {
        while (cluster.changeAny(State.DOWN, State.ACTIVE)) {}
        check.accept(cluster);
      }
    }
  }

  private static Simulation.Cost settle(Simulation cluster, String event, int zones) {
    Simulation.Cost cost = cluster.settle();
    List<String> active = cluster.named(node -> node.state() == State.ACTIVE);
    System.out.printf(
        "%-17s %5d %7d %9d %10d  %d, %d%n",
        event,
        active.size(),
        cost.copied(),
        cost.leastCopied(),
        cost.handovers(),
        cluster.copySpread(active),
        cluster.leaderSpread(active));
    assertThat(cost.copied()).isLessThanOrEqualTo(cost.leastCopied() * 105 / 100 + 1);
    // With a copy in every zone, a smaller zone's nodes must have more.
    if (zones != COPIES) {
      assertThat(cluster.copySpread(active)).isLessThanOrEqualTo(1);
    }
    return cost;
  }
}
