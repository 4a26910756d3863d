package io.santoku.sql.expression;

import org.jspecify.annotations.Nullable;

/// An expression that depends on no row, and so is evaluated once and kept in a register.
public record Hoisted(Expression constant, int register) implements Expression {
  @Override
  public @Nullable Object evaluate(Frame frame) {
    Object value = frame.registers[register];
    if (value == null) {
      value = constant.evaluate(frame);
      frame.registers[register] = value;
    }
    return value;
  }
}
