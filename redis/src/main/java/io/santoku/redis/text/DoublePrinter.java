package io.santoku.redis.text;

import static java.lang.Long.compareUnsigned;

import io.santoku.engine.memory.Memory;
import java.math.BigInteger;
import java.util.stream.LongStream;

/// Prints doubles off-heap as Redis prints scores, without allocating.
///
/// **Why not [Double#toString].** Redis finds its digits by Grisu2 (Loitsch, "Printing
/// Floating-Point Numbers Quickly and Accurately with Integers", 2010). They always read back as
/// the same double, but now and then are not the shortest or the closest: `1e23` prints as
/// `99999999999999990000000`. Clients compare these texts, so this is Grisu2 too.
public final class DoublePrinter {
  public static final int MAX_BYTES = 32;

  /// Whole numbers up to here are printed with all their digits.
  private static final double MAX_WHOLE = 0x1p62;

  private static final int FRACTION_BITS = 52;
  private static final long IMPLIED_BIT = 1L << FRACTION_BITS;
  private static final int EXPONENT_BIAS = 1075;

  /// A scaled number has at most this many bits after its point, which leaves room to multiply by
  /// ten.
  private static final int MAX_POINT = 60;

  private static final long[] TENS = LongStream.iterate(1, ten -> ten * 10).limit(19).toArray();

  /// Every eighth power of ten, as `SIGNIFICANDS[i] * 2^EXPONENTS[i]`. Made on first use.
  private static final class Scales {
    static final int FIRST_POWER = -348;
    static final int STEP = 8;
    static final long[] SIGNIFICANDS = new long[87];
    static final int[] EXPONENTS = new int[SIGNIFICANDS.length];

    private static final int GUARD_BITS = 1400;

    static {
      for (int i = 0; i < SIGNIFICANDS.length; i++) {
        int power = FIRST_POWER + i * STEP;
        BigInteger one = BigInteger.ONE.shiftLeft(GUARD_BITS);
        BigInteger tens = BigInteger.TEN.pow(Math.abs(power));
        BigInteger exact = power < 0 ? one.divide(tens) : one.multiply(tens);
        int excess = exact.bitLength() - Long.SIZE;
        SIGNIFICANDS[i] =
            exact.shiftRight(excess).longValue() + (exact.testBit(excess - 1) ? 1 : 0);
        EXPONENTS[i] = excess - GUARD_BITS;
      }
    }

    private Scales() {}

    /// The least scale that leaves a number with this exponent at most `MAX_POINT` fraction bits.
    static int indexFor(int exponent) {
      int index = Math.max(0, (int) ((-exponent - 100) * 0.30103 - FIRST_POWER) / STEP);
      while (pointAfter(index, exponent) > MAX_POINT) {
        index++;
      }
      return index;
    }

    static int pointAfter(int index, int exponent) {
      return -(exponent + EXPONENTS[index] + Long.SIZE);
    }

    /// The upper half of the unsigned product, rounded.
    static long apply(int index, long significand) {
      long scale = SIGNIFICANDS[index];
      return Math.unsignedMultiplyHigh(significand, scale) + ((significand * scale) >>> 63);
    }
  }

  private DoublePrinter() {}

  /// Writes up to [#MAX_BYTES], and returns the address after them.
  public static long write(long address, double value) {
    if (Double.isNaN(value)) {
      return writeWord(address, "nan");
    }
    long at = Double.doubleToRawLongBits(value) < 0 ? writeWord(address, "-") : address;
    double magnitude = Math.abs(value);
    if (magnitude <= MAX_WHOLE && magnitude == Math.rint(magnitude)) {
      return writeDigits(at, (long) magnitude, digitCount((long) magnitude));
    }
    return Double.isInfinite(value) ? writeWord(at, "inf") : writeRounded(at, magnitude);
  }

  /// Takes digits from the upper end of the interval that reads back as the value, until what is
  /// left over is less than the interval's width. All numbers here are unsigned.
  private static long writeRounded(long at, double value) {
    long bits = Double.doubleToRawLongBits(value);
    int biased = (int) (bits >>> FRACTION_BITS);
    long significand = biased == 0 ? bits : (bits & (IMPLIED_BIT - 1)) | IMPLIED_BIT;
    int shift = Long.numberOfLeadingZeros(significand);
    int exponent = Math.max(biased, 1) - EXPONENT_BIAS - shift;
    long center = significand << shift;
    long gapAbove = 1L << (shift - 1);
    long gapBelow = significand == IMPLIED_BIT ? gapAbove / 2 : gapAbove;

    int scale = Scales.indexFor(exponent);
    int point = Scales.pointAfter(scale, exponent);
    int power = -(Scales.FIRST_POWER + scale * Scales.STEP);
    // Scaling may be off by one, so the interval is narrowed by that much.
    long upper = Scales.apply(scale, center + gapAbove) - 1;
    long width = upper - (Scales.apply(scale, center - gapBelow) + 1);
    long toValue = upper - Scales.apply(scale, center);

    long one = 1L << point;
    long digits = upper >>> point;
    long fraction = upper & (one - 1);
    for (int dropped = digitCount(digits) - 1; dropped >= 0; dropped--) {
      long unit = TENS[dropped];
      long rest = ((digits % unit) << point) + fraction;
      if (compareUnsigned(rest, width) <= 0) {
        long closest = digits / unit - stepsDown(rest, unit << point, width, toValue);
        return layOut(at, closest, power + dropped);
      }
    }
    do {
      digits = digits * 10 + ((fraction * 10) >>> point);
      fraction = (fraction * 10) & (one - 1);
      width *= 10;
      toValue *= 10;
      power--;
    } while (compareUnsigned(fraction, width) >= 0);
    return layOut(at, digits - stepsDown(fraction, one, width, toValue), power);
  }

  /// How many units to take off the last digit, to come closest to the value within the interval.
  /// The distances are measured down from its upper end.
  private static int stepsDown(long toDigits, long unit, long width, long toValue) {
    int steps = 0;
    for (long here = toDigits;
        compareUnsigned(here, toValue) < 0 && compareUnsigned(width - here, unit) >= 0;
        here += unit) {
      boolean overshoots = compareUnsigned(here + unit, toValue) >= 0;
      if (overshoots && compareUnsigned(here + unit - toValue, toValue - here) >= 0) {
        break;
      }
      steps++;
    }
    return steps;
  }

  /// Writes `digits * 10^power`, with an exponent wherever Redis uses one.
  private static long layOut(long at, long digits, int power) {
    int count = digitCount(digits);
    int exponent = power + count - 1;
    if (power >= 0 && power <= 7) {
      return writeDigits(writeDigits(at, digits, count), 0, power);
    }
    if (power < 0 && (power > -7 || Math.abs(exponent) < 4)) {
      return writeWithPoint(at, digits, -power);
    }
    long end = count == 1 ? writeDigits(at, digits, 1) : writeWithPoint(at, digits, count - 1);
    end = writeWord(end, exponent < 0 ? "e-" : "e+");
    return writeDigits(end, Math.abs(exponent), digitCount(Math.abs(exponent)));
  }

  private static long writeWithPoint(long at, long digits, int decimals) {
    long whole = decimals < TENS.length ? digits / TENS[decimals] : 0;
    return writeDigits(writeWord(writeDigits(at, whole, digitCount(whole)), "."), digits, decimals);
  }

  /// The last `count` digits, padded with zeros.
  private static long writeDigits(long at, long number, int count) {
    long rest = number;
    for (int i = count - 1; i >= 0; i--) {
      Memory.putByte(at + i, '0' + (int) (rest % 10));
      rest /= 10;
    }
    return at + count;
  }

  private static long writeWord(long at, String word) {
    for (int i = 0; i < word.length(); i++) {
      Memory.putByte(at + i, word.charAt(i));
    }
    return at + word.length();
  }

  private static int digitCount(long number) {
    int count = 1;
    while (count < TENS.length && number >= TENS[count]) {
      count++;
    }
    return count;
  }
}
