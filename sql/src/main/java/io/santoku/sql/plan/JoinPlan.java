package io.santoku.sql.plan;

import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/// Nested loops over the tables of a join.
///
/// @param preconditions those that read none of the tables
/// @param isOrdered whether the rows come in the order that was wanted
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
record JoinPlan(Expression[] preconditions, List<Loop> loops, boolean isOrdered) {
  /// @param place of its table in the `FROM` clause
  /// @param on the conditions of its `LEFT JOIN`
  /// @param where the others that can be tested once it has a row
  record Loop(
      Input input,
      int place,
      Access access,
      Expression[] on,
      Expression[] where,
      double estimatedRows) {
    private BooleanSupplier around(Frame frame, BooleanSupplier inner) {
      BooleanSupplier filtered =
          where.length == 0 ? inner : () -> !frame.satisfies(where) || inner.getAsBoolean();
      return input.isOuter()
          ? new OuterLoop(this, frame, filtered)
          : () -> access.forEach(frame, filtered);
    }
  }

  /// Runs the body for each combination of rows. Returns false if the body did.
  boolean forEach(Frame frame, BooleanSupplier body) {
    if (!frame.satisfies(preconditions)) {
      return true;
    }
    BooleanSupplier nest = body;
    for (int i = loops.size() - 1; i >= 0; i--) {
      nest = loops.get(i).around(frame, nest);
    }
    boolean isWhole = nest.getAsBoolean();
    for (int i = 0; i < loops.size(); i++) {
      loops.get(i).access.finish(frame);
    }
    return isWhole;
  }

  void explain(Frame frame, Explanation explanation) {
    for (int i = 0; i < loops.size(); i++) {
      Loop loop = loops.get(i);
      long rows = Math.max(1, Math.round(loop.estimatedRows));
      explanation.add(
          i,
          loop.place,
          "%s (~%d row%s)"
              .formatted(loop.access.describe(frame, explanation), rows, rows == 1 ? "" : "s"));
    }
  }

  /// Where no row matches, it goes on once with nulls.
  private static final class OuterLoop implements BooleanSupplier {
    private final Loop loop;
    private final Frame frame;
    private final BooleanSupplier inner;
    private boolean hasMatch;

    OuterLoop(Loop loop, Frame frame, BooleanSupplier inner) {
      this.loop = loop;
      this.frame = frame;
      this.inner = inner;
    }

    @Override
    public boolean getAsBoolean() {
      hasMatch = false;
      boolean wantsMore = loop.access.forEach(frame, this::offer);
      if (hasMatch) {
        return wantsMore;
      }
      int first = loop.input.firstRegister();
      Arrays.fill(frame.registers, first, first + loop.input.width(), null);
      return inner.getAsBoolean();
    }

    private boolean offer() {
      if (!frame.satisfies(loop.on)) {
        return true;
      }
      hasMatch = true;
      return inner.getAsBoolean();
    }
  }
}
