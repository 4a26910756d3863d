package io.santoku.redis.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.memory.Slice;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// The x86-64 `long double` in which Redis computes `INCRBYFLOAT`: a 64-bit significand and a
/// 15-bit exponent, rounded to nearest with ties to even.
///
/// **Why not `double`.** The sum is stored as text with 17 decimals, which shows the rounding of
/// this very format: `0.1 + 0.2` must print as `0.3`, and `1e30` as
/// `1000000000000000000024696061952`.
///
/// Every operation computes the exact result in integers and rounds it once. A value is
/// `significand * 2^exponent`. Redis refuses infinite and NaN results alike and never prints the
/// sign of a zero, so NaN counts as an infinity here, and zero has no sign.
public final class ExtendedFloat {
  public static final ExtendedFloat ZERO = new ExtendedFloat(BigInteger.ZERO, 0);

  private static final int NOT_FINITE = Integer.MAX_VALUE;

  private static final int SIGNIFICAND_BITS = 64;

  /// Finite values are below two to this power.
  private static final int OVERFLOW_EXPONENT = 16_384;

  /// The smallest subnormal value is two to this power.
  private static final int MIN_EXPONENT = -16_445;

  /// Ten to this power overflows, and its reciprocal rounds to zero.
  private static final int DECIMAL_RANGE = 4_960;

  /// The greatest finite value.
  public static final ExtendedFloat MAX =
      new ExtendedFloat(
          BigInteger.ONE.shiftLeft(SIGNIFICAND_BITS).subtract(BigInteger.ONE),
          OVERFLOW_EXPONENT - SIGNIFICAND_BITS);

  private static final int MAX_TEXT_BYTES = Doubles.MAX_PARSED_BYTES;
  private static final int DECIMALS = 17;
  private static final BigInteger DECIMALS_SCALE = BigInteger.TEN.pow(DECIMALS);
  private static final BigInteger FIVE = BigInteger.valueOf(5);

  private final BigInteger significand;
  private final int exponent;

  private ExtendedFloat(BigInteger significand, int exponent) {
    this.significand = significand;
    this.exponent = exponent;
  }

  /// Reads a decimal or hexadecimal number or an infinity. Returns null for what Redis calls "not a
  /// valid float": any other text (NaN and surrounding spaces included), a text of 5,120 bytes or
  /// more, and a number that overflows or underflows to zero.
  public static @Nullable ExtendedFloat parse(byte[] text) {
    if (text.length > MAX_TEXT_BYTES) {
      return null;
    }
    if (FloatLiteral.isInfinity(text)) {
      return infinity(text[0] == '-' ? -1 : 1);
    }
    FloatLiteral literal = FloatLiteral.read(text);
    if (literal == null) {
      return null;
    }
    if (literal.digits().signum() == 0) {
      return ZERO;
    }
    ExtendedFloat value =
        literal.binary()
            ? nearest(literal.digits(), literal.exponent())
            : nearestToDecimal(literal.digits(), literal.exponent());
    return value.isFinite() && value.significand.signum() != 0 ? value : null;
  }

  /// Likewise, without copying a text that is too long.
  public static @Nullable ExtendedFloat parse(Slice text) {
    return text.length() > MAX_TEXT_BYTES ? null : parse(text.toByteArray());
  }

  public boolean isFinite() {
    return exponent != NOT_FINITE;
  }

  public ExtendedFloat plus(ExtendedFloat other) {
    if (!isFinite() || !other.isFinite()) {
      return isFinite() ? other : this;
    }
    int common = Math.min(exponent, other.exponent);
    BigInteger left = significand.shiftLeft(exponent - common);
    BigInteger right = other.significand.shiftLeft(other.exponent - common);
    return nearest(left.add(right), common);
  }

  public ExtendedFloat negated() {
    return new ExtendedFloat(significand.negate(), exponent);
  }

  public boolean isBelow(ExtendedFloat other) {
    if (!isFinite() && !other.isFinite()) {
      return significand.signum() < other.significand.signum();
    }
    return plus(other.negated()).significand.signum() < 0;
  }

  /// The product with a positive number.
  public ExtendedFloat times(long factor) {
    return isFinite() ? nearest(significand.multiply(BigInteger.valueOf(factor)), exponent) : this;
  }

  /// The least integer that is not below this value, or the nearest that a `long` holds.
  public long ceiling() {
    BigInteger ceiling = significand.negate().shiftLeft(Math.min(exponent, Long.SIZE)).negate();
    if (ceiling.bitLength() < Long.SIZE) {
      return ceiling.longValue();
    }
    return ceiling.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  /// Prints a finite value rounded to 17 decimals, with no exponent and no trailing zeros.
  public byte[] format() {
    if (!isFinite()) {
      throw new IllegalStateException("Only a finite value has a text");
    }
    BigInteger scaled = divideByPowerOfTwo(significand.multiply(DECIMALS_SCALE), -exponent);
    String digits = scaled.abs().toString();

    var text = new StringBuilder(scaled.signum() < 0 ? "-" : "");
    text.repeat('0', Math.max(0, DECIMALS + 1 - digits.length())).append(digits);
    int point = text.length() - DECIMALS;
    int end = text.length();
    while (end > point && text.charAt(end - 1) == '0') {
      end--;
    }
    text.setLength(end);
    if (end > point) {
      text.insert(point, '.');
    }
    return text.toString().getBytes(US_ASCII);
  }

  private static ExtendedFloat infinity(int sign) {
    return new ExtendedFloat(BigInteger.valueOf(sign), NOT_FINITE);
  }

  /// The value nearest to `digits * 10^power`, for digits other than zero.
  private static ExtendedFloat nearestToDecimal(BigInteger digits, int power) {
    // Settled before any power is raised, so that 1e999999999 costs nothing.
    if (power > DECIMAL_RANGE) {
      return infinity(digits.signum());
    }
    if (power < -DECIMAL_RANGE - MAX_TEXT_BYTES) {
      return ZERO;
    }
    if (power >= 0) {
      return nearest(digits.multiply(FIVE.pow(power)), power);
    }

    // The quotient gets two bits more than are kept. Setting the lowest when the division is
    // inexact makes it round as the true quotient would: it can no longer look like a tie.
    BigInteger divisor = FIVE.pow(-power);
    BigInteger dividend = digits.abs();
    int scale = Math.max(0, SIGNIFICAND_BITS + 2 + divisor.bitLength() - dividend.bitLength());
    BigInteger[] division = dividend.shiftLeft(scale).divideAndRemainder(divisor);
    BigInteger quotient = division[1].signum() == 0 ? division[0] : division[0].setBit(0);
    return nearest(digits.signum() < 0 ? quotient.negate() : quotient, power - scale);
  }

  /// The value nearest to `exact * 2^power`.
  private static ExtendedFloat nearest(BigInteger exact, int power) {
    int bits = exact.abs().bitLength();
    if (bits == 0 || bits + power < MIN_EXPONENT) {
      return ZERO;
    }
    int excessBits = Math.max(0, Math.max(bits - SIGNIFICAND_BITS, MIN_EXPONENT - power));
    BigInteger significand = divideByPowerOfTwo(exact, excessBits);
    int exponent = power + excessBits;
    return significand.abs().bitLength() + exponent > OVERFLOW_EXPONENT
        ? infinity(significand.signum())
        : new ExtendedFloat(significand, exponent);
  }

  /// The integer nearest to `value / 2^power`, the even one on a tie.
  private static BigInteger divideByPowerOfTwo(BigInteger value, int power) {
    if (power <= 0) {
      return value.shiftLeft(-power);
    }
    // In two's complement a shift rounds down and drops a positive fraction, whatever the sign.
    BigInteger floor = value.shiftRight(power);
    boolean atLeastHalf = value.testBit(power - 1);
    boolean exactlyHalf = value.getLowestSetBit() == power - 1;
    return atLeastHalf && (!exactlyHalf || floor.testBit(0)) ? floor.add(BigInteger.ONE) : floor;
  }
}
