package io.santoku.sql.function;

import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.runtime.Execution;
import org.jspecify.annotations.Nullable;

/// A function, declared once.
///
/// @param maxArguments [Integer#MAX_VALUE] for any number
/// @param usesCollation whether it compares strings, or passes its argument's collation on
public record BuiltIn(
    String name,
    int minArguments,
    int maxArguments,
    FieldType returns,
    boolean isDeterministic,
    boolean usesCollation,
    Body body) {
  public sealed interface Body permits Scalar, Aggregate {}

  public non-sealed interface Scalar extends Body {
    @Nullable Object apply(@Nullable Object[] arguments, CallSite site, Execution execution);
  }

  public non-sealed interface Aggregate extends Body {
    Accumulator start(CallSite site);
  }
}
