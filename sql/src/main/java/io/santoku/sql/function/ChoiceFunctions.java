package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.INTEGER;
import static io.santoku.engine.tuple.FieldType.SCALAR;
import static io.santoku.sql.function.BuiltIn.scalar;
import static io.santoku.sql.function.BuiltIn.strict;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The functions that give one of their arguments.
final class ChoiceFunctions {
  static final List<BuiltIn> ALL =
      List.of(
          scalar("COALESCE", 2, Integer.MAX_VALUE, SCALAR, (values, _, _) -> firstPresent(values)),
          scalar("IFNULL", 2, 2, INTEGER, (values, _, _) -> firstPresent(values)),
          scalar("NULLIF", 2, 2, SCALAR, (values, site, _) -> unlessEqual(values, site)).collated(),
          strict("GREATEST", 2, Integer.MAX_VALUE, SCALAR, call -> extreme(call, true)).collated(),
          strict("LEAST", 2, Integer.MAX_VALUE, SCALAR, call -> extreme(call, false)).collated(),
          // Hints, which the planner does without.
          scalar("LIKELY", 1, 1, SCALAR, (values, _, _) -> values[0]),
          scalar("UNLIKELY", 1, 1, SCALAR, (values, _, _) -> values[0]),
          scalar("LIKELIHOOD", 2, 2, SCALAR, (values, _, _) -> withProbability(values)));

  private ChoiceFunctions() {}

  private static @Nullable Object firstPresent(@Nullable Object[] values) {
    return Arrays.stream(values).filter(Objects::nonNull).findFirst().orElse(null);
  }

  private static @Nullable Object unlessEqual(@Nullable Object[] values, CallSite site) {
    return Values.order(values[0], values[1], site.collation()) == 0 ? null : values[0];
  }

  /// Of equal values, the greatest is the first and the least is the last.
  private static Object extreme(Call call, boolean isGreatest) {
    Object best = call.value(0);
    for (int i = 1; i < call.count(); i++) {
      boolean isGreater = Values.order(call.value(i), best, call.collation()) > 0;
      if (isGreater == isGreatest) {
        best = call.value(i);
      }
    }
    return best;
  }

  private static @Nullable Object withProbability(@Nullable Object[] values) {
    if (values[1] instanceof Double probability && probability >= 0 && probability <= 1) {
      return values[0];
    }
    throw ErrorCode.ILLEGAL_PARAMS.with(
        "second argument to likelihood() must be a constant between 0.0 and 1.0");
  }
}
