package io.santoku.sql.value;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The operators that make a number or a string. Each gives null if an operand is null.
public final class Arithmetic {
  private enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER
  }

  private static final MathContext DECIMAL = new MathContext(38, RoundingMode.HALF_UP);

  /// Of two operands' types, the one that comes first here is that of the result.
  private static final List<FieldType> NUMERIC_TYPES =
      List.of(
          FieldType.NUMBER,
          FieldType.DECIMAL,
          FieldType.DOUBLE,
          FieldType.INTEGER,
          FieldType.UNSIGNED);

  private Arithmetic() {}

  public static FieldType resultType(FieldType left, FieldType right) {
    for (FieldType type : NUMERIC_TYPES) {
      if (type == left || type == right) {
        return type;
      }
    }
    return FieldType.SCALAR;
  }

  public static @Nullable Object add(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      long sum = a + b;
      if (((a ^ sum) & (b ^ sum)) >= 0) {
        return sum;
      }
    } else if (left instanceof Double a && right instanceof Double b) {
      return unlessNan(a + b);
    }
    return compute(Operation.ADD, left, right);
  }

  public static @Nullable Object subtract(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      long difference = a - b;
      if (((a ^ b) & (a ^ difference)) >= 0) {
        return difference;
      }
    } else if (left instanceof Double a && right instanceof Double b) {
      return unlessNan(a - b);
    }
    return compute(Operation.SUBTRACT, left, right);
  }

  public static @Nullable Object multiply(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      long product = a * b;
      if (Math.multiplyHigh(a, b) == product >> (Long.SIZE - 1)) {
        return product;
      }
    } else if (left instanceof Double a && right instanceof Double b) {
      return unlessNan(a * b);
    }
    return compute(Operation.MULTIPLY, left, right);
  }

  public static @Nullable Object divide(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Long a && right instanceof Long b && b > 0) {
      return a / b;
    }
    return compute(Operation.DIVIDE, left, right);
  }

  /// Doubles lose their fractions first.
  public static @Nullable Object remainder(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Long a && right instanceof Long b && b != 0) {
      return a % b;
    }
    return compute(Operation.REMAINDER, left, right);
  }

  public static @Nullable Object negate(@Nullable Object value) {
    return subtract(0L, value);
  }

  public static @Nullable Object bitAnd(@Nullable Object left, @Nullable Object right) {
    return left == null || right == null ? null : bits(left) & bits(right);
  }

  public static @Nullable Object bitOr(@Nullable Object left, @Nullable Object right) {
    return left == null || right == null ? null : bits(left) | bits(right);
  }

  public static @Nullable Object bitNot(@Nullable Object value) {
    return value == null ? null : ~bits(value);
  }

  /// A negative distance shifts the other way.
  public static @Nullable Object shiftLeft(@Nullable Object left, @Nullable Object right) {
    return left == null || right == null ? null : shift(bits(left), distance(right));
  }

  public static @Nullable Object shiftRight(@Nullable Object left, @Nullable Object right) {
    return left == null || right == null ? null : shift(bits(left), -distance(right));
  }

  public static @Nullable Object concat(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Text a && right instanceof Text b) {
      return new Text(join(a.bytes(), b.bytes()));
    } else if (left == null || right == null) {
      return null;
    }
    Strings.requireAlike(left, right);
    return join((byte[]) left, (byte[]) right);
  }

  public static BoxException overflow() {
    return ErrorCode.SQL_EXECUTE.with("integer is overflowed");
  }

  static boolean isNumeric(FieldType type) {
    return NUMERIC_TYPES.contains(type);
  }

  static Number operand(Object value) {
    Number number = value instanceof Boolean ? null : Casts.toNumber(value);
    if (number == null) {
      throw TypeErrors.cannotConvert(value, "numeric");
    }
    return number;
  }

  private static @Nullable Object compute(
      Operation operation, @Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return null;
    }
    // If both are wrong, the error is about the right one.
    Number b = operand(right);
    Number a = operand(left);
    if (operation == Operation.DIVIDE || operation == Operation.REMAINDER) {
      requireDivisor(b.doubleValue());
    }
    if (Numbers.isInteger(a) && Numbers.isInteger(b)) {
      return ofIntegers(operation, Numbers.wide(a), Numbers.wide(b));
    } else if ((a instanceof BigDecimal || b instanceof BigDecimal)
        && Numbers.isFinite(a)
        && Numbers.isFinite(b)) {
      return ofDecimals(operation, Numbers.decimal(a), Numbers.decimal(b));
    }
    return unlessNan(ofDoubles(operation, a.doubleValue(), b.doubleValue()));
  }

  private static Number ofIntegers(Operation operation, BigInteger left, BigInteger right) {
    Number result =
        Numbers.narrow(
            switch (operation) {
              case ADD -> left.add(right);
              case SUBTRACT -> left.subtract(right);
              case MULTIPLY -> left.multiply(right);
              case DIVIDE -> left.divide(right);
              case REMAINDER -> left.remainder(right);
            });
    if (result == null) {
      throw overflow();
    }
    return result;
  }

  private static double ofDoubles(Operation operation, double left, double right) {
    return switch (operation) {
      case ADD -> left + right;
      case SUBTRACT -> left - right;
      case MULTIPLY -> left * right;
      case DIVIDE -> left / right;
      case REMAINDER -> wholePart(left) % requireDivisor(wholePart(right)) + 0.0;
    };
  }

  private static BigDecimal ofDecimals(Operation operation, BigDecimal left, BigDecimal right) {
    return fitDecimal(
        switch (operation) {
          case ADD -> left.add(right);
          case SUBTRACT -> left.subtract(right);
          case MULTIPLY -> left.multiply(right);
          case DIVIDE -> left.divide(right, DECIMAL);
          case REMAINDER -> left.remainder(right);
        });
  }

  /// Rounds it to what a tuple can hold.
  static BigDecimal fitDecimal(BigDecimal exact) {
    int digits = DECIMAL.getPrecision();
    BigDecimal rounded = exact.round(DECIMAL);
    if (rounded.signum() != 0 && rounded.precision() - rounded.scale() > digits) {
      throw ErrorCode.SQL_EXECUTE.with("decimal is overflowed");
    }
    return rounded.setScale(Math.clamp(rounded.scale(), 0, digits), DECIMAL.getRoundingMode());
  }

  private static double requireDivisor(double divisor) {
    if (divisor == 0) {
      throw ErrorCode.SQL_EXECUTE.with("division by zero");
    }
    return divisor;
  }

  private static double wholePart(double value) {
    return value < 0 ? Math.ceil(value) : Math.floor(value);
  }

  private static @Nullable Object unlessNan(double value) {
    return Double.isNaN(value) ? null : value;
  }

  private static long bits(Object value) {
    Number integer = value instanceof Long small ? small : Casts.toExactInteger(value);
    if (integer == null) {
      throw TypeErrors.cannotConvert(value, "integer");
    }
    return integer.longValue();
  }

  private static int distance(Object value) {
    return Math.clamp(bits(value), -Long.SIZE, Long.SIZE);
  }

  private static long shift(long bits, int leftwards) {
    if (leftwards < 0) {
      return bits >> Math.min(-leftwards, Long.SIZE - 1);
    }
    return leftwards == Long.SIZE ? 0 : bits << leftwards;
  }

  private static byte[] join(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, Strings.checkLength((long) first.length + second.length));
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }
}
