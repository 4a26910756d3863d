package io.santoku.sql.expression;

import io.santoku.sql.runtime.Execution;
import org.jspecify.annotations.Nullable;

/// The registers of a running statement or trigger: each column of each table's current row, and
/// whatever its operators keep. Plans hold no state, so threads share them.
public final class Frame {
  public final @Nullable Object[] registers;
  public final Execution execution;

  public Frame(int registerCount, Execution execution) {
    this.registers = new Object[registerCount];
    this.execution = execution;
  }

  public void load(int firstRegister, @Nullable Object[] values) {
    System.arraycopy(values, 0, registers, firstRegister, values.length);
  }

  public @Nullable Object[] save(int[] chosen) {
    var values = new @Nullable Object[chosen.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = registers[chosen[i]];
    }
    return values;
  }

  public void restore(int[] chosen, @Nullable Object[] values) {
    for (int i = 0; i < chosen.length; i++) {
      registers[chosen[i]] = values[i];
    }
  }

  /// It spares the commonest expressions a call that cannot be inlined; see `bench/sql`.
  public @Nullable Object valueOf(Expression expression) {
    if (expression instanceof RegisterValue column) {
      return registers[column.register()];
    }
    return expression instanceof ParameterValue parameter
        ? parameter.evaluate(this)
        : expression.evaluate(this);
  }

  public @Nullable Object[] evaluate(Expression[] expressions) {
    var values = new @Nullable Object[expressions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = valueOf(expressions[i]);
    }
    return values;
  }

  public boolean satisfies(Expression[] conditions) {
    for (Expression condition : conditions) {
      if (!condition.isTrue(this)) {
        return false;
      }
    }
    return true;
  }
}
