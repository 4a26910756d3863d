package io.santoku.sql.value;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.math.BigDecimal;
import java.util.Arrays;

/// The errors for a value of the wrong type, in Tarantool's words.
public final class TypeErrors {
  private static final int MAX_QUOTED_BYTES = 400;

  private TypeErrors() {}

  public static BoxException cannotConvert(Object value, String target) {
    return ErrorCode.SQL_TYPE_MISMATCH.with(quote(value), target);
  }

  public static BoxException inconsistent(String expected, Object value) {
    return ErrorCode.INCONSISTENT_TYPES.with(expected, kindOf(value));
  }

  static BoxException incomparable(Object value, Object other) {
    return ErrorCode.SQL_TYPE_MISMATCH.with(kindOf(value), kindOf(other));
  }

  static String kindOf(Object value) {
    return switch (value) {
      case Text _ -> "text";
      case Double _ -> "real";
      case BigDecimal _ -> "decimal";
      case Long integer when integer < 0 -> "integer";
      case Number _ -> "unsigned";
      case Boolean _ -> "boolean";
      default -> "varbinary";
    };
  }

  private static String quote(Object value) {
    if (value instanceof byte[] || value instanceof Opaque) {
      return Values.typeOf(value).label();
    }
    byte[] bytes = Strings.bytesOf(value);
    return new Text(Arrays.copyOf(bytes, Math.min(bytes.length, MAX_QUOTED_BYTES))).toString();
  }
}
