package io.santoku.sql.value;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;

/// Compares two operands that are not null, as `=` and `<` do. Values of one family compare by
/// their order. Between a string and a number, the operands' static types say which is converted.
public final class Comparison {
  private final FieldType commonType;
  private final FieldType leftType;
  private final Collation collation;

  public Comparison(FieldType left, FieldType right, Collation collation) {
    this.commonType = Arithmetic.resultType(left, right);
    this.leftType = left;
    this.collation = collation;
  }

  public int compare(Object left, Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    }
    return compareAs(commonType, left, right);
  }

  public boolean areEqual(Object left, Object right) {
    if (left instanceof Text a && right instanceof Text b && !collation.usesIcu()) {
      return a.equals(b);
    }
    return compare(left, right) == 0;
  }

  /// For one candidate in the list of an `IN`, which takes the operand's type.
  public boolean isIn(Object operand, Object candidate) {
    return compareAs(leftType, candidate, operand) == 0;
  }

  private int compareAs(FieldType type, Object left, Object right) {
    return left.getClass() == right.getClass()
        ? Values.order(left, right, collation)
        : compareUnlike(type, left, right);
  }

  private int compareUnlike(FieldType type, Object left, Object right) {
    if (left instanceof Number a && right instanceof Number b) {
      return Numbers.compare(a, b);
    } else if (!isConvertible(right)) {
      throw TypeErrors.incomparable(left, right);
    } else if (!isConvertible(left)) {
      throw TypeErrors.incomparable(right, left);
    } else if (type == FieldType.STRING) {
      return Values.order(Casts.cast(left, type), Casts.cast(right, type), collation);
    } else if (!Arithmetic.isNumeric(type)) {
      return Values.order(left, right, collation);
    } else if (right instanceof Text text) {
      // Only on the left is a string that is no number refused. Here it is above all numbers.
      Number number = Numerals.parse(text.bytes());
      return number == null ? -1 : Numbers.compare((Number) left, number);
    }
    return Numbers.compare(Arithmetic.operand(left), (Number) right);
  }

  private static boolean isConvertible(Object value) {
    return value instanceof Number || value instanceof Text;
  }
}
