package io.santoku.redis.command;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// Reads the arguments that count something, or must otherwise lie in a range.
public final class Counts {
  private Counts() {}

  /// One error serves for a number that is too low and for what is no number.
  public static long atLeast(long least, Request arguments, int index, String error) {
    return between(least, Long.MAX_VALUE, arguments, index, error);
  }

  /// One error serves for a number that is out of range and for what is no number.
  public static long between(long least, long most, Request arguments, int index, String error) {
    long count = arguments.integer(index, error);
    if (count < least || count > most) {
      throw new ErrorReply(error);
    }
    return count;
  }

  /// A count that may be zero, with Redis's usual error.
  public static long notNegative(Request arguments, int index) {
    return atLeast(0, arguments, index, "ERR value is out of range, must be positive");
  }

  /// A count whose sign has a meaning of its own, and which can therefore be negated.
  public static long signed(Request arguments, int index) {
    long count = arguments.integer(index);
    if (count == Long.MIN_VALUE) {
      throw new ErrorReply(
          "ERR value is out of range, value must between %d and %d"
              .formatted(-Long.MAX_VALUE, Long.MAX_VALUE));
    }
    return count;
  }

  /// The number of keys of `LMPOP` and its kin, which must leave room for an end after them.
  public static int keysToPopAt(Request arguments, int index) {
    long keyCount = atLeast(1, arguments, index, "ERR numkeys should be greater than 0");
    if (keyCount > arguments.count() - index - 2) {
      throw ErrorReply.syntax();
    }
    return (int) keyCount;
  }

  /// The optional `COUNT` that ends such a request.
  public static long itemsToPopAt(Request arguments, int index) {
    if (index == arguments.count()) {
      return 1;
    }
    if (!arguments.isFollowed(index, "count")) {
      throw ErrorReply.syntax();
    }
    long count = atLeast(1, arguments, index + 1, "ERR count should be greater than 0");
    if (index + 2 < arguments.count()) {
      throw ErrorReply.syntax();
    }
    return count;
  }

  /// For a count of which zero means all.
  public static long orAll(long count) {
    return count == 0 ? Long.MAX_VALUE : count;
  }
}
