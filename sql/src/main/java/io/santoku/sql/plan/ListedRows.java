package io.santoku.sql.plan;

import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Rows;
import java.util.List;

/// `VALUES`, or the list after `IN`.
public record ListedRows(List<Expression[]> rows, int stepsPerRow, Position position)
    implements Rows {
  public static ListedRows of(List<List<Bound>> rows, Usage usage, Position position) {
    return new ListedRows(
        rows.stream().map(Bound::expressionsOf).toList(),
        1 + usage.steps() / Math.max(1, rows.size()),
        position);
  }

  @Override
  public boolean forEach(Frame frame, Sink sink) {
    for (Expression[] row : rows) {
      frame.execution.work(stepsPerRow, position);
      if (!sink.accept(frame.evaluate(row))) {
        return false;
      }
    }
    return true;
  }
}
