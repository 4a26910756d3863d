package io.santoku.redis.command;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// Reads the arguments that count elements or keys.
public final class Counts {
  private Counts() {}

  /// One error serves for a number that is too low and for what is no number.
  public static long atLeast(long least, Request arguments, int index, String error) {
    long count = arguments.integer(index, error);
    if (count < least) {
      throw new ErrorReply(error);
    }
    return count;
  }

  /// A count whose sign chooses an end, and which can therefore be negated.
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
