package io.santoku.sql.expression;

import org.jspecify.annotations.Nullable;

/// A parameter, counted from zero.
public record ParameterValue(int number) implements Expression {
  @Override
  public @Nullable Object evaluate(Frame frame) {
    return frame.execution.parameter(number);
  }
}
