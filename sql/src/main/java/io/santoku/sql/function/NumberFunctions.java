package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.INTEGER;
import static io.santoku.engine.tuple.FieldType.NUMBER;
import static io.santoku.sql.function.BuiltIn.scalar;
import static io.santoku.sql.function.BuiltIn.strict;

import io.santoku.sql.value.Arithmetic;
import io.santoku.sql.value.DoubleFormat;
import io.santoku.sql.value.Numerals;
import io.santoku.sql.value.Text;
import io.santoku.sql.value.TypeErrors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// The functions that give a number for a number.
final class NumberFunctions {
  static final List<BuiltIn> ALL =
      List.of(
          strict("ABS", 1, 1, NUMBER, NumberFunctions::absolute),
          strict("ROUND", 1, 2, INTEGER, NumberFunctions::round),
          scalar("RANDOM", 0, 0, INTEGER, (_, _, _) -> ThreadLocalRandom.current().nextLong())
              .nondeterministic());

  private static final int MAX_PLACES = 30;

  /// From here on a double has no fraction.
  private static final double MIN_WHOLE = 0x1p52;

  private NumberFunctions() {}

  static void refuseBlob(Call call) {
    if (call.isBlob(0)) {
      throw TypeErrors.cannotConvert(call.value(0), "numeric");
    }
  }

  private static @Nullable Object absolute(Call call) {
    Object value = call.value(0);
    return switch (value) {
      case Double _, Text _ -> Math.abs(Numerals.leniently(value));
      case Number number -> number.doubleValue() < 0 ? Arithmetic.negate(number) : number;
      default -> throw TypeErrors.inconsistent("number", value);
    };
  }

  /// A half goes away from zero.
  private static Number round(Call call) {
    refuseBlob(call);
    int places = Math.clamp(call.integer(1), 0, MAX_PLACES);
    if (call.value(0) instanceof BigDecimal decimal) {
      return decimal.setScale(Math.min(places, decimal.scale()), RoundingMode.HALF_UP);
    }
    double value = Numerals.leniently(call.value(0));
    double magnitude = Math.abs(value);
    if (magnitude < MIN_WHOLE) {
      magnitude =
          places == 0
              ? Math.floor(magnitude + 0.5)
              : Double.parseDouble(new DoubleFormat(places, false, false).fixed(magnitude));
    }
    return Math.copySign(magnitude, value);
  }
}
