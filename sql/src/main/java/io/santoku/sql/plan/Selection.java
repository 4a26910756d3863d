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

  private final Join join;
  private final @Nullable Grouping grouping;
  private final Expression[] having;
  private final Expression[] outputs;
  private final @Nullable RowKeys distinctKeys;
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

  @Override
  public boolean forEach(Frame frame, Sink sink) {
    if (distinctKeys == null) {
      return forEachWithDuplicates(frame, sink);
    }
    var seen = new HashSet<>();
    try (var holding = new Holding(frame, join.position)) {
      return forEachWithDuplicates(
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
        : grouping.forEach(
            frame, join, () -> !frame.satisfies(having) || sink.accept(frame.evaluate(outputs)));
  }
}
