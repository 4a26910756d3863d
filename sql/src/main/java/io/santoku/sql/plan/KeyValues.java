package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.value.Numerals;
import io.santoku.sql.value.Text;
import io.santoku.sql.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// Turns the values that a column is compared with into parts of an index's keys.
public final class KeyValues {
  /// What there is instead of a key's part.
  public enum Missing {
    /// No value of the part's type can meet the constraint.
    NO_MATCH,
    /// The index cannot tell which do.
    UNKNOWN
  }

  private static final double TWO_TO_THE_63 = 0x1p63;

  private KeyValues() {}

  /// The part that equals a value, or is next to it if none does.
  static Object nearest(@Nullable Object value, FieldType type) {
    if (value == null) {
      return Missing.NO_MATCH;
    }
    return switch (type) {
      case INTEGER -> nearestInteger(value);
      case UNSIGNED -> {
        Object integer = nearestInteger(value);
        yield integer instanceof Long number && number < 0 ? (Object) 0L : integer;
      }
      case DOUBLE ->
          asNumber(value) instanceof Number number
              ? (Object) number.doubleValue()
              : Missing.UNKNOWN;
      case NUMBER -> asNumber(value);
      case STRING -> value instanceof Text ? value : Missing.UNKNOWN;
      case VARBINARY -> value instanceof byte[] ? value : Missing.UNKNOWN;
      case BOOLEAN -> value instanceof Boolean ? value : Missing.UNKNOWN;
      case SCALAR -> Values.familyOf(value) == Values.Family.OTHER ? Missing.UNKNOWN : value;
      case DECIMAL -> value instanceof BigDecimal ? value : Missing.UNKNOWN;
      case UUID -> Values.typeOf(value) == FieldType.UUID ? value : Missing.UNKNOWN;
      case ANY, ARRAY, MAP -> Missing.UNKNOWN;
    };
  }

  /// As [#nearest], for `=`. As in Tarantool, an index on numbers has no match for other text.
  public static Object equalTo(@Nullable Object value, FieldType type) {
    Object part = nearest(value, type);
    return part == Missing.UNKNOWN
            && value instanceof Text
            && FieldType.NUMBER.contains(type)
            && asNumber(value) == Missing.UNKNOWN
        ? Missing.NO_MATCH
        : part;
  }

  /// Whether the part is the value itself, so that a bound that excludes the one excludes the
  /// other.
  static boolean isExact(@Nullable Object value, Object part) {
    return Values.order(value, part, Collation.NONE) == 0;
  }

  private static Object nearestInteger(Object value) {
    if (value instanceof Long) {
      return value;
    }
    return switch (asNumber(value)) {
      case Long small -> small;
      case BigInteger large -> large;
      case Double real when Math.abs(real) < TWO_TO_THE_63 -> real.longValue();
      default -> Missing.UNKNOWN;
    };
  }

  private static Object asNumber(Object value) {
    Object number = value instanceof Text text ? Numerals.parse(text.bytes()) : value;
    return number instanceof Number ? number : Missing.UNKNOWN;
  }
}
