package io.santoku.sql.plan;

import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Rows;
import java.util.function.BooleanSupplier;

/// Reads a view or a subquery, as it is computed.
record SubqueryAccess(Input input, Rows rows, int stepsPerRow, Position position)
    implements Access {
  @Override
  public boolean forEach(Frame frame, BooleanSupplier body) {
    return rows.forEach(
        frame,
        row -> {
          frame.execution.work(stepsPerRow, position);
          frame.load(input.firstRegister(), row);
          return body.getAsBoolean();
        });
  }

  @Override
  public String describe(Frame frame, Explanation explanation) {
    return ("SCAN SUBQUERY " + explanation.addSubquery(rows, frame) + " " + input.label()).strip();
  }
}
