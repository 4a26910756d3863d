package io.santoku.redis.command;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.ExtendedFloat;

/// How long a blocking command may wait, in milliseconds.
public final class Timeouts {
  public static final long FOREVER = 0;

  private static final long MILLIS_PER_SECOND = 1000;

  private Timeouts() {}

  /// From an argument in seconds, which may have a fraction. It is rounded up.
  public static long fromSeconds(Request arguments, int index, long nowMillis) {
    if (arguments.isInteger(index)) {
      long limit = Long.MAX_VALUE / MILLIS_PER_SECOND;
      return checked(
          Math.clamp(arguments.integer(index), -limit, limit) * MILLIS_PER_SECOND, nowMillis);
    }
    ExtendedFloat seconds = ExtendedFloat.parse(arguments.slice(index));
    if (seconds == null) {
      throw new ErrorReply("ERR timeout is not a float or out of range");
    }
    return checked(seconds.times(MILLIS_PER_SECOND).ceiling(), nowMillis);
  }

  /// From an argument in whole milliseconds.
  public static long fromMillis(Request arguments, int index, long nowMillis) {
    return checked(
        arguments.integer(index, "ERR timeout is not an integer or out of range"), nowMillis);
  }

  private static long checked(long millis, long nowMillis) {
    if (millis < 0) {
      throw new ErrorReply("ERR timeout is negative");
    }
    if (millis > Long.MAX_VALUE - nowMillis) {
      throw new ErrorReply("ERR timeout is out of range");
    }
    return millis;
  }
}
