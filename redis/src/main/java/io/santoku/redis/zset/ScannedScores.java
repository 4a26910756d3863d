package io.santoku.redis.zset;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.DoubleText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/// Prints scores for `ZSCAN`. There alone, and only for a large set, Redis prints as C's `%.17g`
/// does, so that 0.1 is `0.10000000000000001`.
final class ScannedScores {
  private static final MathContext DIGITS = new MathContext(17, RoundingMode.HALF_EVEN);
  private static final int LEAST_PLAIN_EXPONENT = -4;
  private static final double PLAIN_LIMIT = 1e17;

  private ScannedScores() {}

  /// The score at the set's position. The view is good until the next call.
  static Slice of(Call call, SortedSetValue set) {
    double score = set.score();
    boolean printsAlike =
        Double.isInfinite(score) || (score == Math.rint(score) && Math.abs(score) < PLAIN_LIMIT);
    return set.isPacked() || printsAlike
        ? DoubleText.of(call, score)
        : call.offHeap(inFull(score).getBytes(US_ASCII));
  }

  private static String inFull(double score) {
    BigDecimal rounded = new BigDecimal(score).round(DIGITS).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    if (exponent >= LEAST_PLAIN_EXPONENT && exponent < DIGITS.getPrecision()) {
      return rounded.toPlainString();
    }
    return rounded.scaleByPowerOfTen(-exponent).toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }
}
