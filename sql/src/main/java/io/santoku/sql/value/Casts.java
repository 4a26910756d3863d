package io.santoku.sql.value;

import io.santoku.engine.tuple.FieldType;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Converts a value to a type. Null stays null.
public final class Casts {
  private Casts() {}

  /// As `CAST` does.
  public static @Nullable Object cast(@Nullable Object value, FieldType type) {
    if (value == null) {
      return null;
    }
    Object converted =
        switch (type) {
          case STRING -> value instanceof Text ? value : new Text(Strings.bytesOf(value));
          case VARBINARY ->
              value instanceof Number || value instanceof Boolean ? null : Strings.bytesOf(value);
          case BOOLEAN -> toBoolean(value);
          case INTEGER, UNSIGNED -> fit(toInteger(value), type);
          case NUMBER, DECIMAL -> fit(toNumber(value), type);
          case DOUBLE -> fit(value instanceof Text ? toNumber(value) : value, type);
          default -> fit(value, type);
        };
    return required(converted, value, type);
  }

  /// For a column. Only one kind of number becomes another, and an integer drops the fraction.
  public static @Nullable Object assign(@Nullable Object value, FieldType type) {
    if (value == null
        || (type == FieldType.INTEGER && value instanceof Long)
        || (type == FieldType.STRING && value instanceof Text)) {
      return value;
    }
    return required(fit(value, type), value, type);
  }

  /// For `LIMIT` and `OFFSET`. Null unless it is a whole number from zero up.
  public static @Nullable Long toCount(@Nullable Object value) {
    Number integer = value == null ? null : toExactInteger(value);
    if (integer instanceof Long count) {
      return count < 0 ? null : count;
    }
    return integer == null ? null : Long.MAX_VALUE;
  }

  static @Nullable Number toExactInteger(Object value) {
    if (value instanceof Text text) {
      return Numerals.parseInteger(text.bytes());
    }
    return value instanceof Number number ? Numbers.exactInteger(number) : null;
  }

  static @Nullable Number toNumber(Object value) {
    return switch (value) {
      case Number number -> number;
      case Boolean truth -> truth ? 1L : 0L;
      case Opaque _ -> null;
      default -> Numerals.parse(Strings.bytesOf(value));
    };
  }

  /// A number may have a fraction to lose, and a numeral may not.
  private static @Nullable Number toInteger(Object value) {
    Number number = toNumber(value);
    return value instanceof Number || Numbers.isInteger(number) ? number : null;
  }

  private static @Nullable Boolean toBoolean(Object value) {
    return switch (value) {
      case Boolean truth -> truth;
      case Number number -> number.doubleValue() != 0;
      case Text text ->
          switch (text.toString().trim().toUpperCase(Locale.ROOT)) {
            case "TRUE" -> true;
            case "FALSE" -> false;
            default -> null;
          };
      default -> null;
    };
  }

  /// Null if a field of that type cannot hold it.
  private static @Nullable Object fit(@Nullable Object value, FieldType type) {
    if (value instanceof Number number) {
      return fitNumber(number, type);
    }
    boolean fits =
        type == FieldType.ANY
            || (type == FieldType.SCALAR
                ? !(value instanceof Opaque)
                : type == Values.typeOf(value));
    return fits ? value : null;
  }

  private static @Nullable Number fitNumber(Number number, FieldType type) {
    return switch (type) {
      case INTEGER -> Numbers.truncate(number);
      case UNSIGNED -> {
        Number whole = Numbers.truncate(number);
        yield whole instanceof Long small && small < 0 ? null : whole;
      }
      case DOUBLE -> number instanceof Double ? number : Double.valueOf(number.doubleValue());
      case DECIMAL -> {
        if (number instanceof BigDecimal) {
          yield number;
        }
        yield Numbers.isFinite(number) ? Arithmetic.fitDecimal(Numbers.decimal(number)) : null;
      }
      case NUMBER, SCALAR, ANY -> number;
      default -> null;
    };
  }

  private static Object required(@Nullable Object converted, Object value, FieldType type) {
    if (converted == null) {
      throw TypeErrors.cannotConvert(value, type.label());
    }
    return converted;
  }
}
