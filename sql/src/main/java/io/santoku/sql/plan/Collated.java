package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.ErrorCode;

/// The collation that an expression brings to a comparison.
///
/// @param isExplicit whether `COLLATE` gave it, and not a column
public record Collated(Collation collation, boolean isExplicit) {
  public static final Collated NONE = new Collated(Collation.NONE, false);

  public boolean isNone() {
    return !isExplicit && collation.id() == Collation.NONE.id();
  }

  public Collated asImplicit() {
    return new Collated(collation, false);
  }

  /// The one that prevails. Throws if neither does.
  public Collated against(Collated other) {
    if (isExplicit != other.isExplicit) {
      return isExplicit ? this : other;
    } else if (collation.id() == other.collation.id() || other.isNone()) {
      return this;
    } else if (isNone()) {
      return other;
    }
    throw ErrorCode.ILLEGAL_COLLATION_MIX.with();
  }

  /// Whether two collations are sure to put strings in the same order.
  static boolean agree(Collation first, Collation second) {
    return first.id() == second.id() || (!first.usesIcu() && !second.usesIcu());
  }
}
