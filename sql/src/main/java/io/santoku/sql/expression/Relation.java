package io.santoku.sql.expression;

import io.santoku.sql.ast.Term;
import io.santoku.sql.value.Comparison;
import org.jspecify.annotations.Nullable;

/// `=`, `<` and their kin. Rows are ordered by their first values that differ.
public final class Relation {
  private Relation() {}

  public static Expression of(
      Term.Operator operator, Expression left, Expression right, Comparison comparison) {
    return new OfValues(operator, left, right, comparison);
  }

  public static Expression ofRows(
      Term.Operator operator, Expression[] left, Expression[] right, Comparison[] comparisons) {
    return frame -> {
      int order = 0;
      for (int i = 0; i < left.length && order == 0; i++) {
        Object a = left[i].evaluate(frame);
        Object b = right[i].evaluate(frame);
        if (a == null || b == null) {
          return null;
        }
        order = comparisons[i].compare(a, b);
      }
      return accepts(operator, order);
    };
  }

  private static boolean accepts(Term.Operator operator, int order) {
    return switch (operator) {
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
      default -> throw new IllegalArgumentException(operator + " is not an order");
    };
  }

  private record OfValues(
      Term.Operator operator, Expression left, Expression right, Comparison comparison)
      implements Expression {
    @Override
    public @Nullable Object evaluate(Frame frame) {
      Object a = frame.valueOf(left);
      Object b = frame.valueOf(right);
      return a == null || b == null ? null : (Object) holds(a, b);
    }

    @Override
    public boolean isTrue(Frame frame) {
      Object a = frame.valueOf(left);
      Object b = frame.valueOf(right);
      return a != null && b != null && holds(a, b);
    }

    private boolean holds(Object a, Object b) {
      return operator == Term.Operator.EQUAL
          ? comparison.areEqual(a, b)
          : accepts(operator, comparison.compare(a, b));
    }
  }
}
