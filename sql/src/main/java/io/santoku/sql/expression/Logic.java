package io.santoku.sql.expression;

import io.santoku.sql.value.Values;
import org.jspecify.annotations.Nullable;

/// Expressions of three-valued logic, and those that choose among values.
public final class Logic {
  private Logic() {}

  public static Expression and(Expression left, Expression right) {
    return new And(left, right);
  }

  public static Expression or(Expression left, Expression right) {
    return not(and(not(left), not(right)));
  }

  public static Expression not(Expression operand) {
    return new Not(operand);
  }

  public static Expression firstNotNull(Expression[] choices) {
    return frame -> {
      for (Expression choice : choices) {
        Object value = choice.evaluate(frame);
        if (value != null) {
          return value;
        }
      }
      return null;
    };
  }

  /// There is one more result than there are conditions, for when none is true.
  public static Expression firstTrue(Expression[] conditions, Expression[] results) {
    return frame -> {
      int chosen = 0;
      while (chosen < conditions.length && !conditions[chosen].isTrue(frame)) {
        chosen++;
      }
      return results[chosen].evaluate(frame);
    };
  }

  private record And(Expression left, Expression right) implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      Object leftValue = left.evaluate(frame);
      Boolean second = Values.truth(right.evaluate(frame));
      Boolean first = Values.truth(leftValue);
      if (Boolean.FALSE.equals(first) || Boolean.FALSE.equals(second)) {
        return false;
      }
      return first == null ? null : second;
    }

    @Override
    public boolean isTrue(Frame frame) {
      return left.isTrue(frame) && right.isTrue(frame);
    }

    @Override
    public boolean isFalse(Frame frame) {
      return left.isFalse(frame) || right.isFalse(frame);
    }
  }

  private record Not(Expression operand) implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      Boolean truth = Values.truth(operand.evaluate(frame));
      return truth == null ? null : (Object) !truth;
    }

    @Override
    public boolean isTrue(Frame frame) {
      return operand.isFalse(frame);
    }

    @Override
    public boolean isFalse(Frame frame) {
      return operand.isTrue(frame);
    }
  }
}
