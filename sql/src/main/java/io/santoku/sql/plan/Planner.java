package io.santoku.sql.plan;

import io.santoku.engine.space.Index;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.runtime.Execution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Chooses the order of a join's loops, and how each reads its table.
///
/// It grows paths one table at a time, and keeps only the cheapest few of each length. Costs are in
/// rows read. Of paths that cost the same, the one nearer to the written order wins.
final class Planner {
  private static final int PATHS_KEPT = 12;

  /// Each condition that the way of reading does not serve is guessed to let this share through.
  private static final double SHARE_PER_CONDITION = 0.5;

  private static final double COST_PER_HASHED_ROW = 8;

  /// How often a subquery that depends on the query around it is guessed to run.
  private static final double RUNS_IF_CORRELATED = 100;

  /// A path must be cheaper by this factor to displace one that was found before it.
  private static final double MARGIN = 1.001;

  /// How one table is read.
  ///
  /// @param index null for a subquery
  /// @param hashKeys null unless it is read only once and kept
  /// @param rows for each row of the loops around it
  /// @param cost in all
  private record Reading(
      int place,
      @Nullable IndexChoice index,
      @Nullable List<Constraint> hashKeys,
      double rows,
      double cost) {}

  /// @param placed a bit for each input that it has, by place
  private record Path(
      List<Reading> readings, long placed, double rows, double cost, boolean isOrdered) {}

  private final Join join;
  private final List<Input> inputs;
  private final double[] sizes;
  private final Execution execution;
  private final RegisterSet ownRegisters;
  private final Map<RegisterSet, Long> knownPlaces = new HashMap<>();

  Planner(Join join, double[] sizes, Execution execution) {
    this.join = join;
    this.inputs = join.inputs;
    this.sizes = sizes;
    this.execution = execution;
    this.ownRegisters =
        inputs.stream().map(Input::registers).reduce(RegisterSet.NONE, RegisterSet::plus);
  }

  JoinPlan plan() {
    double runs =
        join.conditions.stream().allMatch(each -> isLocal(each.test().usage(), ownRegisters))
            ? 1
            : RUNS_IF_CORRELATED;
    List<Path> paths = List.of(new Path(List.of(), 0, runs, 0, false));
    for (int length = 0; length < inputs.size(); length++) {
      paths = extend(paths);
    }
    return build(
        paths.stream()
            .reduce((best, other) -> totalCost(other) * MARGIN < totalCost(best) ? other : best)
            .orElseThrow());
  }

  private List<Path> extend(List<Path> paths) {
    var longer = new LinkedHashMap<List<?>, Path>();
    for (Path path : paths) {
      for (int place = 0; place < inputs.size(); place++) {
        if ((path.placed & 1L << place) == 0
            && (placesOf(inputs.get(place).predecessors()) & ~path.placed) == 0) {
          execution.work(1 + join.conditions.size(), join.position);
          for (Reading reading : readings(path, place)) {
            Path next = append(path, reading);
            longer.merge(
                List.of(next.placed, next.isOrdered),
                next,
                (old, other) -> outlook(other) * MARGIN < outlook(old) ? other : old);
          }
        }
      }
    }
    double limit =
        longer.values().stream()
            .mapToDouble(Planner::outlook)
            .sorted()
            .limit(PATHS_KEPT)
            .max()
            .orElseThrow();
    List<Path> cheaper = longer.values().stream().filter(path -> outlook(path) < limit).toList();
    return Stream.concat(
            cheaper.stream(), longer.values().stream().filter(path -> outlook(path) == limit))
        .limit(PATHS_KEPT)
        .toList();
  }

  private Path append(Path path, Reading reading) {
    long placed = path.placed | 1L << reading.place;
    int served =
        reading.hashKeys != null
            ? reading.hashKeys.size()
            : reading.index == null ? 0 : reading.index.constraints().size();
    long tested =
        join.conditions.stream()
            .filter(each -> isFirstTestable(each, path.placed, reading.place))
            .count();
    double rows =
        reading.rows * Math.pow(SHARE_PER_CONDITION, (double) Math.clamp(tested - served, 0, 4));
    boolean isOrdered =
        path.placed == 0 ? reading.index != null && reading.index.isOrdered() : path.isOrdered;
    return new Path(
        Stream.concat(path.readings.stream(), Stream.of(reading)).toList(),
        placed,
        path.rows * Math.max(rows, inputs.get(reading.place).isOuter() ? 1 : 0),
        path.cost + reading.cost,
        isOrdered);
  }

  /// Each of its rows is at least one more step for whatever follows.
  private static double outlook(Path path) {
    return path.cost + path.rows;
  }

  private double totalCost(Path path) {
    return outlook(path)
        + (join.order.isNeeded() && !path.isOrdered ? path.rows * Math.log(1 + path.rows) : 0);
  }

  private List<Reading> readings(Path path, int place) {
    Input input = inputs.get(place);
    double size = sizes[place];
    List<Constraint> usable =
        conditionsFor(input)
            .flatMap(each -> each.test().constraints().stream())
            .filter(each ->
                input.hasColumnAt(each.register())
                    && (placesOf(each.usage().reads()) & ~path.placed) == 0)
            .toList();
    List<Constraint> hashKeys =
        usable.stream()
            .filter(each -> each.kind() == Constraint.Kind.EQUAL && !each.usage().isConstant())
            .toList();
    var readings = new ArrayList<Reading>();
    if (input.content() instanceof Input.Stored stored) {
      List<SortKey> order = path.placed == 0 && !input.isOuter() ? join.order.keys() : List.of();
      for (Index index : stored.indexes()) {
        IndexChoice choice = IndexChoice.of(input, stored.space(), index, usable, order);
        if (readings.isEmpty() || choice.isOrdered() || !choice.constraints().isEmpty()) {
          readings.add(
              new Reading(place, choice, null, choice.rows(size), path.rows * choice.cost(size)));
        }
      }
      if (!hashKeys.isEmpty()
          && readings.stream()
              .allMatch(each ->
                  Objects.requireNonNull(each.index).equalities().stream()
                      .noneMatch(hashKeys::contains))) {
        readings.add(hashed(path, place, constantChoice(input, stored, usable, size), hashKeys));
      }
    } else if (path.placed == 0 && (hashKeys.isEmpty() || !isLasting(input))) {
      readings.add(new Reading(place, null, null, size, path.rows * size));
    } else {
      readings.add(hashed(path, place, null, hashKeys));
    }
    return readings;
  }

  private Reading hashed(Path path, int place, @Nullable IndexChoice index, List<Constraint> keys) {
    double kept = index == null ? sizes[place] : index.rows(sizes[place]);
    // As if one side had a foreign key: a join then has as many rows as its larger side.
    double rows = keys.isEmpty() ? kept : Math.max(1, kept / Math.max(1, path.rows));
    double building = kept * COST_PER_HASHED_ROW + (index == null ? 0 : index.cost(sizes[place]));
    return new Reading(place, index, keys, rows, building + path.rows * (1 + rows));
  }

  private static IndexChoice constantChoice(
      Input input, Input.Stored stored, List<Constraint> usable, double size) {
    List<Constraint> constant = usable.stream().filter(each -> each.usage().isConstant()).toList();
    return stored.indexes().stream()
        .map(index -> IndexChoice.of(input, stored.space(), index, constant, List.of()))
        .min(Comparator.comparingDouble(choice -> choice.cost(size)))
        .orElseThrow();
  }

  private JoinPlan build(Path path) {
    var loops = new ArrayList<JoinPlan.Loop>();
    long placed = 0;
    for (Reading reading : path.readings) {
      loops.add(loopOf(reading, placed));
      placed |= 1L << reading.place;
    }
    return new JoinPlan(
        testsOf(
            join.conditions.stream()
                .filter(each -> each.outerInput() == null && placesNeededBy(each) == 0)),
        List.copyOf(loops),
        path.isOrdered);
  }

  private JoinPlan.Loop loopOf(Reading reading, long placed) {
    Input input = inputs.get(reading.place);
    Access access =
        switch (input.content()) {
          case Input.Stored stored ->
              new IndexAccess(
                  input,
                  stored.space(),
                  Objects.requireNonNull(reading.index),
                  join.usage,
                  join.position);
          case Input.Computed computed ->
              new SubqueryAccess(input, computed.rows(), join.usage.steps(), join.position);
        };
    var due =
        new ArrayList<>(
            join.conditions.stream()
                .filter(each -> isFirstTestable(each, placed, reading.place))
                .toList());
    if (reading.hashKeys != null) {
      List<Condition> filters =
          conditionsFor(input)
              .filter(each -> due.contains(each) && isLocal(each.test().usage(), input.registers()))
              .toList();
      due.removeAll(filters);
      access =
          new HashAccess(
              input,
              access,
              testsOf(filters.stream()),
              reading.hashKeys,
              isLasting(input),
              join.usage,
              join.position);
    }
    return new JoinPlan.Loop(
        input,
        reading.place,
        access,
        testsOf(due.stream().filter(each -> each.outerInput() != null)),
        testsOf(due.stream().filter(each -> each.outerInput() == null)),
        reading.rows);
  }

  /// Those that may leave out its rows as they are read. For a `LEFT JOIN`, `WHERE` comes too late.
  private Stream<Condition> conditionsFor(Input input) {
    return join.conditions.stream()
        .filter(each -> input.isOuter() ? belongsTo(each, input) : each.outerInput() == null);
  }

  /// Whether it is tested in the loop of the table at a place, inside the loops of those placed.
  private boolean isFirstTestable(Condition condition, long placed, int place) {
    return condition.outerInput() != null
        ? belongsTo(condition, inputs.get(place))
        : (placesNeededBy(condition) & ~placed) == 1L << place;
  }

  private long placesNeededBy(Condition condition) {
    Usage usage = condition.test().usage();
    return placesOf(usage.isVolatile() ? ownRegisters : usage.reads());
  }

  private long placesOf(RegisterSet registers) {
    return knownPlaces.computeIfAbsent(
        registers,
        _ ->
            IntStream.range(0, inputs.size())
                .filter(place -> inputs.get(place).registers().overlaps(registers))
                .mapToLong(place -> 1L << place)
                .sum());
  }

  private static boolean belongsTo(Condition condition, Input input) {
    return condition.outerInput() != null
        && condition.outerInput().stateRegister() == input.stateRegister();
  }

  private static boolean isLasting(Input input) {
    return switch (input.content()) {
      case Input.Stored stored -> stored.isStable();
      case Input.Computed computed -> computed.usage().reads().isEmpty();
    };
  }

  private static boolean isLocal(Usage usage, RegisterSet registers) {
    return usage.without(registers).isConstant();
  }

  private static Expression[] testsOf(Stream<Condition> conditions) {
    return conditions.map(each -> each.test().expression()).toArray(Expression[]::new);
  }
}
