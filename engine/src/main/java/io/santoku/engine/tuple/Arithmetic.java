package io.santoku.engine.tuple;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/// `+` and `-`. The result has the wider of the two types, in the order integer, float, double,
/// decimal. Floats give a double where a float would lose something.
record Arithmetic(Number operand) implements UpdateAction.Computation {
  private static final int DECIMAL_DIGITS = 38;
  private static final MathContext DECIMAL = new MathContext(DECIMAL_DIGITS, RoundingMode.HALF_UP);

  /// As many digits as every double has right.
  private static final MathContext DOUBLE = new MathContext(15, RoundingMode.HALF_EVEN);

  static Number readNumber(MessageReader reader, UpdateTarget target) {
    return switch (reader.type()) {
      case NEGATIVE -> Long.valueOf(reader.readInteger());
      case UNSIGNED -> {
        long bits = reader.readInteger();
        yield bits < 0 ? Messages.unsigned(bits) : Long.valueOf(bits);
      }
      case FLOAT -> Float.valueOf((float) reader.readFloating());
      case DOUBLE -> Double.valueOf(reader.readFloating());
      case DECIMAL -> reader.readDecimal();
      default -> throw target.wrongType("a number");
    };
  }

  @Override
  public void compute(MessageReader old, UpdateTarget target, MessageWriter result) {
    Number value = readNumber(old, target);
    if (value instanceof BigDecimal || operand instanceof BigDecimal) {
      computeDecimal(value, target, result);
    } else if (isFloating(value) || isFloating(operand)) {
      double sum = value.doubleValue() + (adds(target) ? 1 : -1) * operand.doubleValue();
      if (value instanceof Double || operand instanceof Double || (float) sum != sum) {
        result.floating(sum);
      } else {
        result.floating((float) sum);
      }
    } else if (isSmall(value) && isSmall(operand)) {
      result.integer(value.longValue() + (adds(target) ? 1 : -1) * operand.longValue());
    } else {
      computeWide(value, target, result);
    }
  }

  private void computeWide(Number value, UpdateTarget target, MessageWriter result) {
    BigInteger sum = wide(value).add(adds(target) ? wide(operand) : wide(operand).negate());
    if (sum.bitLength() < Long.SIZE) {
      result.integer(sum.longValue());
    } else if (sum.signum() > 0 && sum.bitLength() == Long.SIZE) {
      result.unsigned(sum.longValue());
    } else {
      throw ErrorCode.UPDATE_INTEGER_OVERFLOW.with(target.operator(), target.label());
    }
  }

  private void computeDecimal(Number value, UpdateTarget target, MessageWriter result) {
    BigDecimal change = decimal(operand, target);
    BigDecimal sum = decimal(value, target).add(adds(target) ? change : change.negate(), DECIMAL);
    if (isTooLarge(sum)) {
      throw ErrorCode.UPDATE_DECIMAL_OVERFLOW.with(target.operator(), target.label());
    }
    result.decimal(sum);
  }

  private static BigDecimal decimal(Number number, UpdateTarget target) {
    if (!isFloating(number)) {
      return number instanceof BigDecimal decimal ? decimal : new BigDecimal(wide(number));
    }
    if (Double.isFinite(number.doubleValue())) {
      BigDecimal near = new BigDecimal(number.doubleValue(), DOUBLE).stripTrailingZeros();
      if (!isTooLarge(near)) {
        return near.setScale(Math.min(near.scale(), DECIMAL_DIGITS), RoundingMode.HALF_UP);
      }
    }
    throw target.wrongType("a number convertible to decimal");
  }

  private static boolean isTooLarge(BigDecimal number) {
    return number.signum() != 0 && number.precision() - number.scale() > DECIMAL_DIGITS;
  }

  private static BigInteger wide(Number integer) {
    return integer instanceof BigInteger large ? large : BigInteger.valueOf(integer.longValue());
  }

  private static boolean isFloating(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  /// No sum or difference of two such numbers overflows a `long`.
  private static boolean isSmall(Number integer) {
    return integer instanceof Long value
        && value > Long.MIN_VALUE / 2
        && value < Long.MAX_VALUE / 2;
  }

  private static boolean adds(UpdateTarget target) {
    return target.operator() == '+';
  }
}
