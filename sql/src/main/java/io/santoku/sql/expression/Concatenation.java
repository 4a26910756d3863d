package io.santoku.sql.expression;

import io.santoku.sql.ast.Position;
import io.santoku.sql.value.Arithmetic;
import io.santoku.sql.value.Values;
import org.jspecify.annotations.Nullable;

/// `||`. Its result counts as work and as memory, so that long strings cannot get round a limit.
public record Concatenation(Expression left, Expression right, Position position)
    implements Expression {

  @Override
  public @Nullable Object evaluate(Frame frame) {
    Object joined = Arithmetic.concat(left.evaluate(frame), right.evaluate(frame));
    frame.execution.holdLatest(this, Values.footprint(joined), position);
    return joined;
  }
}
