package io.santoku.redis.data;

import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import org.jspecify.annotations.Nullable;

/// The four ways to give a key a deadline.
public enum Expiry {
  SECONDS("ex", 1000, true),
  MILLISECONDS("px", 1, true),
  UNIX_SECONDS("exat", 1000, false),
  UNIX_MILLISECONDS("pxat", 1, false);

  public static final String USAGE =
      "EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds";

  private static final Expiry[] ALL = values();

  private final String option;
  private final int unitMillis;
  private final boolean relative;

  Expiry(String option, int unitMillis, boolean relative) {
    this.option = option;
    this.unitMillis = unitMillis;
    this.relative = relative;
  }

  /// The option at this argument, if it is one and its amount follows.
  public static @Nullable Expiry optionAt(Request arguments, int index) {
    for (Expiry expiry : ALL) {
      if (arguments.isFollowed(index, expiry.option)) {
        return expiry;
      }
    }
    return null;
  }

  /// The deadline in Unix milliseconds, which may be long past or negative.
  public long deadline(long amount, Call call, String command) {
    try {
      return Math.addExact(Math.multiplyExact(amount, unitMillis), relative ? call.nowMillis() : 0);
    } catch (ArithmeticException overflow) {
      throw invalid(command);
    }
  }

  /// As [#deadline], for the commands that take only an amount above zero.
  public long positiveDeadline(long amount, Call call, String command) {
    if (amount <= 0) {
      throw invalid(command);
    }
    return deadline(amount, call, command);
  }

  /// A deadline in these terms, to the nearest unit.
  public long amount(long deadline, Call call) {
    long millis = Math.max(relative ? deadline - call.nowMillis() : deadline, 0);
    return Long.divideUnsigned(millis + unitMillis / 2, unitMillis);
  }

  public static ErrorReply invalid(String command) {
    return new ErrorReply("ERR invalid expire time in '" + command + "' command");
  }
}
