package io.santoku.sql.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.tuple.ErrorCode;
import java.math.BigDecimal;

/// Any value as bytes, and the limit on the strings and blobs that a statement makes.
public final class Strings {
  public static final int MAX_BYTES = 16 << 20;

  private Strings() {}

  /// What `CAST` makes of it as a string. The caller leaves the bytes as they are.
  public static byte[] bytesOf(Object value) {
    return switch (value) {
      case Text text -> text.bytes();
      case byte[] bytes -> bytes;
      case Opaque opaque -> opaque.encoded();
      case Double floating -> DoubleFormat.show(floating).getBytes(US_ASCII);
      case BigDecimal decimal -> decimal.toPlainString().getBytes(US_ASCII);
      case Boolean truth -> (truth ? "TRUE" : "FALSE").getBytes(US_ASCII);
      default -> value.toString().getBytes(US_ASCII);
    };
  }

  /// Returns the length, if a string may be that long.
  public static int checkLength(long bytes) {
    if (bytes > MAX_BYTES) {
      throw ErrorCode.SQL_EXECUTE.with("string or blob too big");
    }
    return (int) bytes;
  }

  /// Refuses two operands unless they are both strings or both blobs.
  public static void requireAlike(Object left, Object right) {
    require(right);
    require(left);
    if ((left instanceof Text) != (right instanceof Text)) {
      throw TypeErrors.inconsistent(TypeErrors.kindOf(left), right);
    }
  }

  private static void require(Object operand) {
    if (!(operand instanceof Text || operand instanceof byte[])) {
      throw TypeErrors.inconsistent("text or varbinary", operand);
    }
  }
}
