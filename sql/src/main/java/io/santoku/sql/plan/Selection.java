package io.santoku.sql.plan;

import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.expression.RowKeys;
import io.santoku.sql.expression.Rows;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One `SELECT`, up to but not including its `ORDER BY`.
public final class Selection implements Rows {
  /// A subquery in one of its expressions, which it knows only to explain it.
  public record Subquery(String role, Rows rows) {}

  final Join join;
  final @Nullable Grouping grouping;
  final @Nullable RowKeys distinctKeys;

  private final Expression[] having;
  private final Expression[] outputs;
  private final List<Subquery> subqueries;

  public Selection(
      Join join,
      @Nullable Grouping grouping,
      List<Bound> having,
      List<Bound> outputs,
      @Nullable RowKeys distinctKeys,
      List<Subquery> subqueries) {
    this.join = join;
    this.grouping = grouping;
    this.having = Bound.expressionsOf(having);
    this.outputs = Bound.expressionsOf(outputs);
    this.distinctKeys = distinctKeys;
    this.subqueries = subqueries;
  }

  public List<Input> inputs() {
    return join.inputs;
  }

  /// Whether to leave out its rows by an output's value is the same as to leave out those that it
  /// reads. It must be a column, and equal values of that must be the same.
  public boolean passesOn(Bound output) {
    return join.inputs.stream().anyMatch(input -> input.hasColumnAt(output.register()))
        && !output.collation().usesIcu()
        && (grouping == null || grouping.isByColumn(output.register()));
  }

  @Override
  public boolean forEach(Frame frame, Sink sink) {
    return distinctKeys == null
        ? forEachWithDuplicates(frame, sink)
        : distinct(frame, this::forEachWithDuplicates, sink);
  }

  /// Applies its `DISTINCT`, if it has one, to some rows.
  boolean distinct(Frame frame, Rows rows, Sink sink) {
    if (distinctKeys == null) {
      return rows.forEach(frame, sink);
    }
    var seen = new HashSet<>();
    try (var holding = new Holding(frame, join.position)) {
      return rows.forEach(
          frame,
          row -> {
            if (!seen.add(distinctKeys.keyOf(row))) {
              return true;
            }
            holding.addKeyed(row);
            return sink.accept(row);
          });
    }
  }

  @Override
  public void explain(Frame frame, Explanation explanation) {
    JoinPlan plan = join.plan(frame);
    plan.explain(frame, explanation);
    if (grouping != null) {
      grouping.explain(plan, explanation);
    }
    if (distinctKeys != null) {
      explanation.add("USE HASH TABLE FOR DISTINCT");
    }
    for (Subquery subquery : subqueries) {
      explanation.add(
          "EXECUTE "
              + subquery.role
              + " SUBQUERY "
              + explanation.addSubquery(subquery.rows, frame));
    }
  }

  /// Whether an index gives the order that its join was asked for.
  boolean isOrdered(Frame frame) {
    return grouping == null && join.plan(frame).isOrdered();
  }

  private boolean forEachWithDuplicates(Frame frame, Sink sink) {
    return grouping == null
        ? join.plan(frame).forEach(frame, () -> sink.accept(frame.evaluate(outputs)))
        : grouping.forEach(frame, join, () -> give(frame, sink));
  }

  /// For the group that is in the registers.
  boolean give(Frame frame, Sink sink) {
    return !frame.satisfies(having) || sink.accept(frame.evaluate(outputs));
  }
}
