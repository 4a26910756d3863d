package io.santoku.sql.expression;

import org.jspecify.annotations.Nullable;

/// A column of a current row, or the result of an aggregate.
public record RegisterValue(int register) implements Expression {
  @Override
  public @Nullable Object evaluate(Frame frame) {
    return frame.registers[register];
  }
}
