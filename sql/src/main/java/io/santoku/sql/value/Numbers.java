package io.santoku.sql.value;

import io.santoku.engine.tuple.Messages;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// Relates the four kinds of number to each other, without rounding.
public final class Numbers {
  private static final double TWO_TO_63 = 0x1p63;
  private static final double TWO_TO_64 = 0x1p64;

  /// Integers up to this size are doubles too.
  private static final long MAX_EXACT = 1L << 53;

  private Numbers() {}

  public static boolean isInteger(@Nullable Object value) {
    return value instanceof Long || value instanceof BigInteger;
  }

  /// Null if it is not from -2^63 to 2^64 - 1.
  public static @Nullable Number narrow(BigInteger integer) {
    if (integer.bitLength() < Long.SIZE) {
      return integer.longValue();
    }
    return integer.signum() > 0 && integer.bitLength() == Long.SIZE ? integer : null;
  }

  /// Without its fraction. Null if no integer holds that.
  public static @Nullable Number truncate(Number number) {
    if (number instanceof Double floating) {
      if (floating >= -TWO_TO_63 && floating < TWO_TO_63) {
        return floating.longValue();
      }
      return floating > 0 && floating < TWO_TO_64 ? decimal(floating).toBigInteger() : null;
    }
    return number instanceof BigDecimal decimal ? narrow(decimal.toBigInteger()) : number;
  }

  /// The integer that equals it, if there is one.
  static @Nullable Number exactInteger(Number number) {
    Number whole = truncate(number);
    return whole != null && compare(whole, number) == 0 ? whole : null;
  }

  static Number unsigned(long bits) {
    return bits >= 0 ? Long.valueOf(bits) : Messages.unsigned(bits);
  }

  static BigInteger wide(Number integer) {
    return integer instanceof BigInteger large ? large : BigInteger.valueOf(integer.longValue());
  }

  /// As in an index, a whole double is that very integer, and a fraction is what it prints as.
  static BigDecimal decimal(Number finite) {
    return switch (finite) {
      case BigDecimal decimal -> decimal;
      case Double floating ->
          floating == Math.rint(floating) ? new BigDecimal(floating) : BigDecimal.valueOf(floating);
      default -> new BigDecimal(wide(finite));
    };
  }

  /// One of the numbers that equal it, and the same one for all of them.
  static Number canonical(Number number) {
    Number integer = exactInteger(number);
    if (integer != null) {
      return integer;
    } else if (number instanceof BigDecimal decimal) {
      Double floating = decimal.doubleValue();
      return compare(floating, decimal) == 0 ? floating : decimal.stripTrailingZeros();
    }
    return number;
  }

  static int compare(double left, double right) {
    if (left < right) {
      return -1;
    }
    return left > right ? 1 : Boolean.compare(Double.isNaN(right), Double.isNaN(left));
  }

  static int compare(Number left, Number right) {
    if ((isExactAsDouble(left) && isExactAsDouble(right)) || !isFinite(left) || !isFinite(right)) {
      return compare(left.doubleValue(), right.doubleValue());
    }
    return decimal(left).compareTo(decimal(right));
  }

  static boolean isFinite(Number number) {
    return !(number instanceof Double floating) || Double.isFinite(floating);
  }

  private static boolean isExactAsDouble(Number number) {
    return number instanceof Double
        || (number instanceof Long integer && integer >= -MAX_EXACT && integer <= MAX_EXACT);
  }
}
