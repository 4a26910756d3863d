package io.santoku.redis.hyperloglog;

import static io.santoku.redis.hyperloglog.Elements.MAX_RANK;
import static io.santoku.redis.hyperloglog.Elements.REGISTERS;

import io.santoku.engine.memory.Slice;
import java.util.Arrays;

/// Estimates a cardinality from how many registers have each rank, by algorithm 6 of Ertl, "New
/// cardinality estimation algorithms for HyperLogLog sketches" (2017). The standard error is 0.81%.
final class Estimator {
  private static final double ALPHA = 0.5 / StrictMath.log(2);

  /// With those that only a forged value has.
  private static final int RANKS = 1 << DenseRegisters.BITS;

  private final int[] counts = new int[RANKS];

  /// All zero between estimates. Counting registers by twos saves a third of the time.
  private final char[] countsOfTwos = new char[RANKS * RANKS];

  long estimate(Slice value) {
    if (Header.isDense(value.address())) {
      return estimateDense(value.address() + Header.BYTES);
    }
    Arrays.fill(counts, 0);
    SparseRegisters.tally(value, counts);
    return fromCounts();
  }

  long estimateDense(long registers) {
    Arrays.fill(counts, 0);
    DenseRegisters.tallyTwos(registers, countsOfTwos);
    for (int high = 0, left = REGISTERS / 2; left > 0; high++) {
      int inRow = 0;
      for (int low = 0; low < RANKS; low++) {
        int count = countsOfTwos[high * RANKS + low];
        countsOfTwos[high * RANKS + low] = 0;
        counts[low] += count;
        inRow += count;
      }
      counts[high] += inRow;
      left -= inRow;
    }
    return fromCounts();
  }

  private long fromCounts() {
    if (counts[0] == REGISTERS) {
      return 0;
    }
    double sum = REGISTERS * tau(1 - (double) counts[MAX_RANK] / REGISTERS);
    for (int rank = MAX_RANK - 1; rank > 0; rank--) {
      sum = (sum + counts[rank]) / 2;
    }
    sum += REGISTERS * sigma((double) counts[0] / REGISTERS);
    return Math.round(ALPHA * REGISTERS * REGISTERS / sum);
  }

  /// The correction for empty registers: x plus the sum over k of `x^(2^k) * 2^(k-1)`.
  private static double sigma(double x) {
    double sum = x;
    for (double power = x * x, weight = 1; sum + power * weight != sum; weight *= 2) {
      sum += power * weight;
      power *= power;
    }
    return sum;
  }

  /// The correction for full registers: a third of `1 - x` less the sum over k of `(1 - x^(2^-k))^2
  /// * 2^-k`.
  private static double tau(double x) {
    if (x == 0) {
      return 0;
    }
    double sum = 1 - x;
    double root = x;
    for (double weight = 0.5; ; weight /= 2) {
      root = Math.sqrt(root);
      double term = (1 - root) * (1 - root) * weight;
      if (sum - term == sum) {
        return sum / 3;
      }
      sum -= term;
    }
  }
}
