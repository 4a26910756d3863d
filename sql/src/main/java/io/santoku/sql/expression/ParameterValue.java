package io.santoku.sql.expression;

import io.santoku.sql.ast.Position;
import io.santoku.sql.value.Values;
import org.jspecify.annotations.Nullable;

/// A parameter, counted from zero.
public record ParameterValue(int number, Position position) implements Expression {
  @Override
  public @Nullable Object evaluate(Frame frame) {
    Object value = frame.execution.parameter(number);
    frame.execution.workOnBytes(Values.footprint(value), position);
    return value;
  }
}
