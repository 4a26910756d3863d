package io.santoku.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.cluster.plan.Node.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A cluster that does what a [Planner] says, at a random pace, and checks each step.
final class Simulation {
  private static final int MAX_ROUNDS = 20_000;

  /// What it took to come to rest.
  ///
  /// @param leastCopied no way to the same balance could have copied fewer
  record Cost(int copied, int leastCopied, int handovers) {}

  private final Random random;
  private final Map<String, Node> nodes = new TreeMap<>();
  private final List<Group> shards;
  private final Map<Integer, Step> underWay = new TreeMap<>();
  private final Map<Integer, String> pins = new TreeMap<>();
  private Planner planner;
  private int joined;
  private int copied;
  private int handovers;

  /// It has a node in each of `zones`, which may repeat.
  Simulation(Random random, Planner planner, int shardCount, List<String> zones) {
    this.random = random;
    this.planner = planner;
    zones.forEach(this::join);
    this.shards = new ArrayList<>(planner.first(List.copyOf(nodes.values()), shardCount));
  }

  Layout layout() {
    pins.entrySet().removeIf(pin -> !shards.get(pin.getKey()).voters().contains(pin.getValue()));
    return new Layout(List.copyOf(nodes.values()), shards, List.copyOf(underWay.values()), pins);
  }

  void pinAny() {
    int shard = random.nextInt(shards.size());
    List<String> voters = shards.get(shard).voters();
    pins.put(shard, voters.get(random.nextInt(voters.size())));
  }

  void join(String zone) {
    String name = "node" + joined++;
    nodes.put(name, new Node(name, zone, State.ACTIVE));
  }

  void setCopies(int copies) {
    planner = new Planner(copies, planner.maxMoves());
  }

  List<String> named(Predicate<Node> wanted) {
    return nodes.values().stream().filter(wanted).map(Node::name).toList();
  }

  /// Does nothing, and returns false, if there is no such node.
  boolean changeAny(State from, State to) {
    List<String> candidates = named(node -> node.state() == from && (to.runs() || mayStop(node)));
    if (!candidates.isEmpty()) {
      change(candidates.get(random.nextInt(candidates.size())), to);
    }
    return !candidates.isEmpty();
  }

  /// When a node stops, its shards elect any other, and the steps towards it are given up.
  void change(String name, State state) {
    nodes.put(name, new Node(name, node(name).zone(), state));
    if (!state.runs()) {
      underWay.values().removeIf(step -> targetOf(step).equals(name));
      shards.replaceAll(group -> name.equals(group.leader()) ? elect(group.voters()) : group);
    }
  }

  /// Runs until there is nothing to do, and checks the result.
  Cost settle() {
    List<String> active = named(node -> node.state() == State.ACTIVE);
    Map<String, Integer> before = copyCounts();
    copied = 0;
    handovers = 0;
    comeToRest();
    checkRest(active);
    // With a copy in every zone, none can leave its zone.
    Collection<List<String>> pools =
        zoneCount(active) == planner.copies() ? byZone(active) : List.of(active);
    int least = pools.stream().mapToInt(pool -> leastCopied(pool, before, copyCounts())).sum();
    return new Cost(copied, least, handovers);
  }

  /// Runs until there is nothing to do, and checks only the pins, which may forbid a balance.
  void comeToRest() {
    for (int rounds = 0; round(); rounds++) {
      assertThat(rounds).as("rounds without coming to rest").isLessThan(MAX_ROUNDS);
    }
    pins.forEach((shard, node) -> {
      if (node(node).state() == State.ACTIVE) {
        assertThat(shards.get(shard).leader()).as("pinned shard %d", shard).isEqualTo(node);
      }
    });
  }

  /// Begins the next steps, and takes some further. Returns false if there were none.
  boolean round() {
    planner.next(layout()).forEach(this::begin);
    assertThat(underWay.values().stream().filter(step -> !(step instanceof Step.Lead)).count())
        .isLessThanOrEqualTo(planner.maxMoves());
    List<Step> steps = List.copyOf(underWay.values());
    steps.stream().filter(_ -> random.nextInt(4) > 0).forEach(this::advance);
    return !steps.isEmpty();
  }

  /// How many more copies the fullest of these nodes has than the emptiest.
  int copySpread(Collection<String> names) {
    return spread(names, copyCounts());
  }

  int leaderSpread(Collection<String> names) {
    return spread(names, count(shards.stream().map(Group::leader).toList()));
  }

  private void begin(Step step) {
    Group group = shards.get(step.shard());
    assertThat(underWay.put(step.shard(), step)).as("a second step for a shard").isNull();
    assertThat(hasMajority(group.voters(), "")).as("%s has a majority", group).isTrue();
    String target = targetOf(step);
    if (!target.isEmpty()) {
      assertThat(node(target).state()).as("the target of %s", step).isEqualTo(State.ACTIVE);
      assertThat(group.voters().contains(target))
          .as("%s in %s", step, group)
          .isEqualTo(step instanceof Step.Lead);
    }
    if (step instanceof Step.Move move) {
      assertThat(group.voters()).contains(move.from());
      assertThat(node(move.from()).state()).isNotEqualTo(State.DOWN);
      if (node(move.from()).state() == State.ACTIVE && areAllActive(group.voters())) {
        assertThat(zoneCount(with(without(group.voters(), move.from()), target)))
            .as("zones after %s in %s", step, group)
            .isGreaterThanOrEqualTo(zoneCount(group.voters()));
      }
    } else if (step instanceof Step.Drop drop) {
      assertThat(group.voters()).contains(drop.from());
      assertThat(group.voters().size())
          .isGreaterThan(
              Math.min(planner.copies(), named(node -> node.state().keepsCopies()).size()));
    }
  }

  /// A move takes two turns, so that the planner sees it half done.
  private void advance(Step step) {
    Group group = shards.get(step.shard());
    List<String> voters = group.voters();
    boolean isHalfDone = step instanceof Step.Move move && !voters.contains(move.to());
    Group next =
        switch (step) {
          case Step.Lead(_, String to) -> new Group(voters, to);
          case Step.Add(_, String to) -> new Group(with(voters, to), group.leader());
          case Step.Move(_, _, String to) when isHalfDone ->
              new Group(with(voters, to), group.leader());
          case Step.Move(_, String from, String to) ->
              new Group(without(voters, from), from.equals(group.leader()) ? to : group.leader());
          case Step.Drop(_, String from) ->
              from.equals(group.leader())
                  ? elect(without(voters, from))
                  : new Group(without(voters, from), group.leader());
        };
    copied += next.voters().size() > voters.size() ? 1 : 0;
    handovers += Objects.equals(next.leader(), group.leader()) ? 0 : 1;
    assertThat(next.voters()).doesNotHaveDuplicates().contains(next.leader());
    shards.set(step.shard(), next);
    if (!isHalfDone) {
      underWay.remove(step.shard());
    }
  }

  private void checkRest(List<String> active) {
    assertThat(planner.remaining(layout()).isNothing()).isTrue();
    int copies = Math.min(planner.copies(), active.size());
    int zones = Math.min(copies, zoneCount(active));
    for (Group group : shards) {
      List<String> live =
          group.voters().stream().filter(name -> node(name).state().runs()).toList();
      assertThat(areAllActive(live) && live.size() == copies && zoneCount(live) == zones)
          .as("%s has %d copies in %d zones", group, copies, zones)
          .isTrue();
      assertThat(group.voters().size()).isBetween(copies, planner.copies());
    }
    for (List<String> zone : byZone(active)) {
      assertThat(copySpread(zone)).as("copies within a zone").isLessThanOrEqualTo(1);
    }
    assertThat(leaderSpread(active)).as("leaders").isLessThanOrEqualTo(1);
  }

  /// Whether every shard would keep its majority, before and after its step.
  private boolean mayStop(Node node) {
    for (int shard = 0; shard < shards.size(); shard++) {
      List<String> voters = shards.get(shard).voters();
      Step step = underWay.get(shard);
      boolean isInvolved = voters.contains(node.name());
      if (isInvolved
          && (!hasMajority(voters, node.name())
              || !hasMajority(without(voters, sourceOf(step)), node.name()))) {
        return false;
      }
    }
    return true;
  }

  private boolean hasMajority(List<String> voters, String stopping) {
    return 2
            * voters.stream()
                .filter(name -> node(name).state().runs() && !name.equals(stopping))
                .count()
        > voters.size();
  }

  private Group elect(List<String> voters) {
    List<String> running = voters.stream().filter(name -> node(name).state().runs()).toList();
    return new Group(voters, running.get(random.nextInt(running.size())));
  }

  private boolean areAllActive(List<String> names) {
    return names.stream().allMatch(name -> node(name).state() == State.ACTIVE);
  }

  private int zoneCount(List<String> names) {
    return (int)
        names.stream()
            .map(name -> node(name).zone().isEmpty() ? name : node(name).zone())
            .distinct()
            .count();
  }

  private Collection<List<String>> byZone(List<String> names) {
    return names.stream().collect(Collectors.groupingBy(name -> node(name).zone())).values();
  }

  private Map<String, Integer> copyCounts() {
    return count(shards.stream().flatMap(group -> group.voters().stream()).toList());
  }

  private Map<String, Integer> count(List<String> names) {
    var counts = new HashMap<String, Integer>();
    nodes.keySet().forEach(name -> counts.put(name, 0));
    names.forEach(name -> counts.merge(name, 1, Integer::sum));
    return counts;
  }

  private Node node(String name) {
    return Objects.requireNonNull(nodes.get(name));
  }

  /// The cheapest way to any given loads is for the fullest nodes to keep the most.
  private static int leastCopied(
      List<String> names, Map<String, Integer> before, Map<String, Integer> after) {
    List<Integer> were = names.stream().map(before::get).sorted().toList();
    List<Integer> are = names.stream().map(after::get).sorted().toList();
    return IntStream.range(0, are.size()).map(i -> Math.max(0, are.get(i) - were.get(i))).sum();
  }

  private static int spread(Collection<String> names, Map<String, Integer> counts) {
    IntSummaryStatistics range = names.stream().mapToInt(counts::get).summaryStatistics();
    return range.getMax() - range.getMin();
  }

  private static String targetOf(Step step) {
    return switch (step) {
      case Step.Move move -> move.to();
      case Step.Add add -> add.to();
      case Step.Lead lead -> lead.to();
      case Step.Drop _ -> "";
    };
  }

  private static String sourceOf(@Nullable Step step) {
    return switch (step) {
      case Step.Move move -> move.from();
      case Step.Drop drop -> drop.from();
      case null, default -> "";
    };
  }

  private static List<String> with(List<String> names, String added) {
    var all = new ArrayList<>(names);
    all.add(added);
    return all;
  }

  private static List<String> without(List<String> names, String removed) {
    return names.stream().filter(name -> !name.equals(removed)).toList();
  }
}
