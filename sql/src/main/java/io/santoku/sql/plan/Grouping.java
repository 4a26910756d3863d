package io.santoku.sql.plan;

import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.expression.RowKeys;
import io.santoku.sql.function.Accumulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// `GROUP BY` and the aggregate functions. Groups are gathered in a hash table, unless the rows
/// come group by group, and are given in the order of their keys.
public final class Grouping {
  private static final int BYTES_PER_ACCUMULATOR = 56;

  private final List<Bound> terms;
  final Expression[] keyExpressions;
  final RowKeys keys;
  final List<SortKey> keyOrder;
  final Aggregate[] aggregates;
  final Expression[][] arguments;

  /// The last aggregate that picks a row, or -1.
  final int picker;

  final int[] bareColumns;
  final Position position;

  /// `bareColumns` are read outside any aggregate. They come from a group's last row, or from the
  /// one that `MIN` or `MAX` picks.
  public Grouping(
      List<Bound> terms, List<Aggregate> aggregates, RegisterSet bareColumns, Position position) {
    this.terms = terms;
    this.keyExpressions = Bound.expressionsOf(terms);
    this.keys = new RowKeys(Bound.collationsOf(terms));
    this.keyOrder = SortKey.ascending(Bound.collationsOf(terms));
    this.aggregates = aggregates.toArray(Aggregate[]::new);
    this.arguments =
        aggregates.stream()
            .map(each -> Bound.expressionsOf(each.arguments()))
            .toArray(Expression[][]::new);
    this.picker =
        IntStream.range(0, aggregates.size())
            .filter(i -> aggregates.get(i).picksRow())
            .max()
            .orElse(-1);
    this.bareColumns = bareColumns.toArray();
    this.position = position;
  }

  /// The order of rows that would save it work: that of the groups, or the extreme value first.
  public Join.Order wantedOrder() {
    return wantsOneRow()
        ? Join.Order.by(aggregates[0].arguments(), _ -> aggregates[0].name().equals("MAX"), true)
        : Join.Order.by(terms, _ -> false, false);
  }

  /// Runs the body for each group, with its results and bare columns in their registers.
  boolean forEach(Frame frame, Join join, BooleanSupplier body) {
    try (var holding = new Holding(frame, position)) {
      var run = new Run(frame, holding, body);
      if (terms.isEmpty()) {
        return run.overAll(join);
      }
      JoinPlan plan = join.plan(frame);
      return plan.isOrdered() ? run.inTurn(plan) : run.byHash(plan);
    }
  }

  void explain(JoinPlan plan, Explanation explanation) {
    if (!terms.isEmpty() && !plan.isOrdered()) {
      explanation.add("USE HASH TABLE FOR GROUP BY");
    }
  }

  boolean isByColumn(int register) {
    return terms.stream()
        .anyMatch(term -> term.register() == register && !term.collation().usesIcu());
  }

  boolean onlyCountsRows() {
    return terms.isEmpty()
        && aggregates.length == 1
        && aggregates[0].countsRows()
        && bareColumns.length == 0;
  }

  /// Puts a group in the registers, and is done with its accumulators.
  void load(Frame frame, @Nullable Object[] bareValues, Accumulator[] accumulators) {
    frame.execution.step(position);
    frame.restore(bareColumns, bareValues);
    for (int i = 0; i < aggregates.length; i++) {
      frame.registers[aggregates[i].register()] = accumulators[i].result();
      frame.execution.release(accumulators[i].heldBytes());
    }
  }

  boolean wantsOneRow() {
    return terms.isEmpty() && aggregates.length == 1 && picker == 0;
  }

  private static final class Group {
    final @Nullable Object[] key;
    final Accumulator[] accumulators;
    @Nullable Object @Nullable [] bareValues;
    boolean hasPickedRow;

    Group(@Nullable Object[] key, Accumulator[] accumulators) {
      this.key = key;
      this.accumulators = accumulators;
    }
  }

  private final class Run {
    private final Frame frame;
    private final Holding holding;
    private final BooleanSupplier body;
    private final @Nullable Object[][] scratch = new Object[arguments.length][];
    private @Nullable Group current;

    Run(Frame frame, Holding holding, BooleanSupplier body) {
      this.frame = frame;
      this.holding = holding;
      this.body = body;
      Arrays.setAll(scratch, i -> new Object[arguments[i].length]);
    }

    boolean overAll(Join join) {
      long count = onlyCountsRows() ? join.count(frame) : -1;
      if (count >= 0) {
        frame.registers[aggregates[0].register()] = count;
        return body.getAsBoolean();
      }
      JoinPlan plan = join.plan(frame);
      Group group = start(new Object[0]);
      boolean stopsAtFirst = wantsOneRow() && plan.isOrdered();
      plan.forEach(
          frame,
          () -> {
            add(group);
            return !(stopsAtFirst && group.hasPickedRow);
          });
      return give(group);
    }

    boolean byHash(JoinPlan plan) {
      var groups = new HashMap<Object, Group>();
      plan.forEach(
          frame,
          () -> {
            var values = frame.evaluate(keyExpressions);
            Object key = keys.keyOf(values);
            Group group = groups.get(key);
            if (group == null) {
              group = start(values);
              groups.put(key, group);
            }
            add(group);
            return true;
          });
      var sorted = new ArrayList<>(groups.values());
      sorted.sort(
          Comparator.comparing(group -> group.key, SortKey.comparator(keyOrder, frame, position)));
      return sorted.stream().allMatch(this::give);
    }

    boolean inTurn(JoinPlan plan) {
      var order = SortKey.comparator(keyOrder, frame, position);
      return plan.forEach(
              frame,
              () -> {
                var values = frame.evaluate(keyExpressions);
                if (current != null && order.compare(current.key, values) != 0) {
                  var pending = frame.save(bareColumns);
                  if (!give(current)) {
                    return false;
                  }
                  frame.restore(bareColumns, pending);
                  holding.close();
                  current = null;
                }
                current = current == null ? start(values) : current;
                add(current);
                return true;
              })
          && (current == null || give(current));
    }

    private Group start(@Nullable Object[] key) {
      holding.addKeyed(key);
      holding.add((long) BYTES_PER_ACCUMULATOR * aggregates.length);
      var accumulators = new Accumulator[aggregates.length];
      Arrays.setAll(accumulators, i -> aggregates[i].start(holding));
      return new Group(key, accumulators);
    }

    private void add(Group group) {
      boolean isPicked = false;
      for (int i = 0; i < arguments.length; i++) {
        var values = scratch[i];
        for (int j = 0; j < values.length; j++) {
          values[j] = frame.valueOf(arguments[i][j]);
        }
        boolean isNewExtreme = group.accumulators[i].add(values, frame.execution);
        isPicked = i == picker ? isNewExtreme : isPicked;
      }
      if (bareColumns.length > 0 && (isPicked || !group.hasPickedRow)) {
        keepBareValues(group);
      }
      group.hasPickedRow |= isPicked;
    }

    private void keepBareValues(Group group) {
      var values = frame.save(bareColumns);
      if (group.bareValues != null) {
        holding.remove(group.bareValues);
      }
      holding.add(values);
      group.bareValues = values;
    }

    private boolean give(Group group) {
      load(
          frame,
          group.bareValues == null ? new Object[bareColumns.length] : group.bareValues,
          group.accumulators);
      return body.getAsBoolean();
    }
  }
}
