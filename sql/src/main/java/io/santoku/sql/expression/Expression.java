package io.santoku.sql.expression;

import io.santoku.sql.value.Values;
import org.jspecify.annotations.Nullable;

/// Computes a value from a [Frame]. As a condition, it need not evaluate all its parts.
public interface Expression {
  @Nullable Object evaluate(Frame frame);

  default boolean isTrue(Frame frame) {
    return Values.isTrue(evaluate(frame));
  }

  default boolean isFalse(Frame frame) {
    return Boolean.FALSE.equals(Values.truth(evaluate(frame)));
  }
}
