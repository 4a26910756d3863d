package io.santoku.tarantool.app;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The arithmetic of `decimal.lua`, which keeps each number as text.
final class Decimals {
  private static final int DIGITS = 38;
  private static final int MAX_TEXT_BYTES = 1000;
  private static final int MAX_WHOLE_EXPONENT = 10_000;
  private static final MathContext RESULT = new MathContext(DIGITS, RoundingMode.HALF_UP);
  private static final MathContext WORKING = new MathContext(2 * DIGITS, RoundingMode.HALF_EVEN);

  /// e to this power has more than [#DIGITS] digits, and to its negative none.
  private static final BigDecimal MAX_EXPONENT = BigDecimal.valueOf(100);

  private Decimals() {}

  static Map<String, HostFunction> functions() {
    return Map.of(
        "decimal_compute", Decimals::compute,
        "decimal_encode", Decimals::encode,
        "decimal_decode", Decimals::decode);
  }

  /// Takes an operation's name and its operands. Gives nothing if there is no such decimal.
  private static int compute(LuaStack stack) {
    try {
      BigDecimal second = stack.isTrue(3) ? operand(stack, 3) : BigDecimal.ZERO;
      BigDecimal result = fit(apply(stack.unicode(1), operand(stack, 2), second));
      if (result == null) {
        return 0;
      }
      stack.push(result.toString());
      stack.push(result.toPlainString());
      return 2;
    } catch (ArithmeticException | NumberFormatException _) {
      return 0;
    }
  }

  private static int encode(LuaStack stack) {
    stack.push(Messages.encode(operand(stack, 1)));
    return 1;
  }

  private static int decode(LuaStack stack) {
    BigDecimal value = new MessageReader(stack.byteArray(1)).readDecimal();
    stack.push(value.toString());
    stack.push(value.toPlainString());
    return 2;
  }

  private static BigDecimal operand(LuaStack stack, int index) {
    String text = stack.text(index, MAX_TEXT_BYTES);
    var value = new BigDecimal(text);
    if (text.length() == MAX_TEXT_BYTES || Math.abs((long) value.scale()) > MAX_TEXT_BYTES) {
      throw new NumberFormatException();
    }
    return value;
  }

  private static BigDecimal apply(String operation, BigDecimal first, BigDecimal second) {
    return switch (operation) {
      case "new" -> first;
      case "add" -> first.add(second);
      case "sub" -> first.subtract(second);
      case "mul" -> first.multiply(second);
      case "div" -> first.divide(second, RESULT);
      case "mod" -> first.remainder(second, RESULT);
      case "pow" -> power(first, second);
      case "unm" -> first.negate();
      case "abs" -> first.abs();
      case "sqrt" -> first.sqrt(RESULT);
      case "exp" -> exponential(first);
      case "ln" -> logarithm(first);
      case "log10" -> commonLogarithm(first);
      case "trim" -> first.stripTrailingZeros();
      case "round" ->
          first.setScale(Math.min(first.scale(), second.intValue()), RoundingMode.HALF_UP);
      case "rescale" -> rescale(first, second.intValue());
      case "compare" -> BigDecimal.valueOf(first.compareTo(second));
      case "scale" -> BigDecimal.valueOf(Math.max(first.scale(), 0));
      case "precision" ->
          BigDecimal.valueOf(
              Math.max(first.precision() - Math.min(first.scale(), 0), first.scale()));
      default -> throw new IllegalArgumentException(operation);
    };
  }

  private static @Nullable BigDecimal fit(BigDecimal value) {
    if (value.precision() - (long) value.scale() < -DIGITS) {
      return BigDecimal.ZERO.setScale(DIGITS, RoundingMode.UNNECESSARY);
    }
    BigDecimal rounded = value.round(RESULT);
    if (rounded.scale() > DIGITS) {
      rounded = value.setScale(DIGITS, RoundingMode.HALF_UP);
    }
    return rounded.precision() - (long) rounded.scale() > DIGITS ? null : rounded;
  }

  private static BigDecimal rescale(BigDecimal value, int scale) {
    if (scale > DIGITS || value.precision() - value.scale() + scale > DIGITS) {
      throw new ArithmeticException();
    }
    return value.setScale(scale, RoundingMode.HALF_UP);
  }

  private static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    if (exponent.stripTrailingZeros().scale() <= 0
        && exponent.abs().compareTo(BigDecimal.valueOf(MAX_WHOLE_EXPONENT)) <= 0) {
      return base.pow(exponent.intValue(), WORKING);
    }
    return exponential(logarithm(base).multiply(exponent, WORKING));
  }

  private static BigDecimal exponential(BigDecimal power) {
    if (power.compareTo(MAX_EXPONENT) > 0) {
      throw new ArithmeticException();
    }
    BigDecimal magnitude = power.abs().min(MAX_EXPONENT);
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = magnitude;
    for (int n = 2; term.compareTo(sum.movePointLeft(WORKING.getPrecision())) > 0; n++) {
      sum = sum.add(term, WORKING);
      term = term.multiply(magnitude).divide(BigDecimal.valueOf(n), WORKING);
    }
    return power.signum() < 0 ? BigDecimal.ONE.divide(sum, WORKING) : sum;
  }

  /// By Halley's method, each step of which triples the digits that a double began with.
  private static BigDecimal logarithm(BigDecimal value) {
    if (value.signum() <= 0) {
      throw new ArithmeticException();
    }
    if (value.compareTo(BigDecimal.ONE) == 0) {
      return BigDecimal.ZERO;
    }
    BigDecimal estimate = BigDecimal.valueOf(Math.log(value.doubleValue()));
    for (int step = 0; step < 2; step++) {
      BigDecimal reached = exponential(estimate);
      BigDecimal error = value.subtract(reached).divide(value.add(reached), WORKING);
      estimate = estimate.add(error.multiply(BigDecimal.TWO), WORKING);
    }
    return estimate;
  }

  private static BigDecimal commonLogarithm(BigDecimal value) {
    BigDecimal stripped = value.stripTrailingZeros();
    return stripped.unscaledValue().equals(BigInteger.ONE)
        ? BigDecimal.valueOf(-stripped.scale())
        : logarithm(value).divide(logarithm(BigDecimal.TEN), WORKING);
  }
}
