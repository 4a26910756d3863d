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

  /// A deterministic function of the arguments of one row.
  static BuiltIn scalar(String name, int min, int max, FieldType returns, Scalar body) {
    return new BuiltIn(name, min, max, returns, true, false, body);
  }

  /// One that also has something to say of null.
  static BuiltIn lenient(String name, int min, int max, FieldType returns, CallBody body) {
    return scalar(
        name,
        min,
        max,
        returns,
        (arguments, site, execution) -> body.apply(new Call(arguments, site, execution)));
  }

  /// One that gives null, without running, if any argument is null.
  static BuiltIn strict(String name, int min, int max, FieldType returns, CallBody body) {
    return scalar(
        name,
        min,
        max,
        returns,
        (arguments, site, execution) -> {
          for (Object argument : arguments) {
            if (argument == null) {
              return null;
            }
          }
          return body.apply(new Call(arguments, site, execution));
        });
  }

  static BuiltIn aggregate(String name, int min, int max, FieldType returns, Aggregate body) {
    return new BuiltIn(name, min, max, returns, true, false, body);
  }

  BuiltIn collated() {
    return new BuiltIn(name, minArguments, maxArguments, returns, isDeterministic, true, body);
  }

  BuiltIn nondeterministic() {
    return new BuiltIn(name, minArguments, maxArguments, returns, false, usesCollation, body);
  }

  interface CallBody {
    @Nullable Object apply(Call call);
  }
}
