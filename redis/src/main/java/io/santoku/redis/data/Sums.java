package io.santoku.redis.data;

import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.text.ExtendedFloat;

/// The arithmetic of counters, in strings and in fields. What cannot be done throws an
/// [ErrorReply].
public final class Sums {
  public static final String NOT_A_FLOAT = "ERR value is not a valid float";

  private Sums() {}

  public static boolean overflows(long first, long second) {
    long sum = first + second;
    return ((first ^ sum) & (second ^ sum)) < 0;
  }

  public static long of(long current, long increment) {
    if (overflows(current, increment)) {
      throw new ErrorReply("ERR increment or decrement would overflow");
    }
    return current + increment;
  }

  public static ExtendedFloat of(ExtendedFloat current, ExtendedFloat increment) {
    ExtendedFloat sum = current.plus(increment);
    if (!sum.isFinite()) {
      throw new ErrorReply("ERR increment would produce NaN or Infinity");
    }
    return sum;
  }

  /// It may be infinite.
  public static ExtendedFloat parseFloat(Slice text, String error) {
    ExtendedFloat number = ExtendedFloat.parse(text);
    if (number == null) {
      throw new ErrorReply(error);
    }
    return number;
  }
}
