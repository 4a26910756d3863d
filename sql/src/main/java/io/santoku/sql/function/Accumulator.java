package io.santoku.sql.function;

import io.santoku.sql.runtime.Execution;
import org.jspecify.annotations.Nullable;

/// An aggregate function's state for one group.
public interface Accumulator {
  /// The array is used again. Returns whether the row is now the one that the result comes from,
  /// which only `MIN` and `MAX` can say.
  boolean add(@Nullable Object[] arguments, Execution execution);

  @Nullable Object result();

  /// What it has counted as [held][Execution#hold], for whoever drops it to release.
  default long heldBytes() {
    return 0;
  }
}
