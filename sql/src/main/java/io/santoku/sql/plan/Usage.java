package io.santoku.sql.plan;

import java.util.Collection;

/// What it takes to evaluate an expression or a query.
///
/// @param weight roughly, its operations, without the loops of its subqueries
/// @param isVolatile whether the same registers may give another value
/// @param hasSubquery even one that is run only once, and so counts as a constant
public record Usage(RegisterSet reads, long weight, boolean isVolatile, boolean hasSubquery) {
  public static final Usage NONE = new Usage(RegisterSet.NONE, 0, false);
  public static final Usage CONSTANT = new Usage(RegisterSet.NONE, 1, false);
  public static final Usage VOLATILE = new Usage(RegisterSet.NONE, 1, true);
  public static final Usage SUBQUERY = new Usage(RegisterSet.NONE, 0, false, true);

  private static final int WEIGHT_PER_STEP = 16;
  private static final long MAX_WEIGHT = 1 << 30;

  public Usage(RegisterSet reads, long weight, boolean isVolatile) {
    this(reads, weight, isVolatile, false);
  }

  public static Usage ofRegister(int register) {
    return new Usage(RegisterSet.of(register, 1), 1, false);
  }

  public static Usage of(Collection<Bound> parts) {
    Usage total = CONSTANT;
    for (Bound part : parts) {
      total = total.plus(part.usage());
    }
    return total;
  }

  public Usage plus(Usage other) {
    return new Usage(
        reads.plus(other.reads),
        Math.min(weight + other.weight, MAX_WEIGHT),
        isVolatile || other.isVolatile,
        hasSubquery || other.hasSubquery);
  }

  /// As it is seen from outside a query that fills these registers itself.
  public Usage without(RegisterSet own) {
    return new Usage(reads.minus(own), weight, isVolatile, hasSubquery);
  }

  /// As it is once its value is kept.
  public Usage cached() {
    return hasSubquery ? CONSTANT.plus(SUBQUERY) : CONSTANT;
  }

  /// Whether any node of a cluster can work it out, and gets the same.
  public boolean isKnownAnywhere() {
    return isConstant() && !hasSubquery;
  }

  public boolean isConstant() {
    return reads.isEmpty() && !isVolatile;
  }

  /// The work of one evaluation.
  public int steps() {
    return (int) (1 + weight / WEIGHT_PER_STEP);
  }
}
