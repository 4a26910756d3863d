package io.santoku.sql.plan;

import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import java.util.function.BooleanSupplier;

/// A way to go through the rows of an [Input], or through those that may meet some constraints.
interface Access {
  /// Puts each in the input's registers and runs the body. Returns false if the body did.
  boolean forEach(Frame frame, BooleanSupplier body);

  /// For `EXPLAIN`. It first explains a subquery that it reads.
  String describe(Frame frame, Explanation explanation);

  /// The join is over, for now.
  default void finish(Frame frame) {}
}
