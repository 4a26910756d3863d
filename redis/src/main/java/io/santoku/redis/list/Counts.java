package io.santoku.redis.list;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// Reads the arguments that count elements or keys.
final class Counts {
  private Counts() {}

  /// One error serves for a number that is too low and for what is no number.
  static long atLeast(long least, Request arguments, int index, String error) {
    long count = arguments.integer(index, error);
    if (count < least) {
      throw new ErrorReply(error);
    }
    return count;
  }

  /// A count whose sign chooses an end, and which can therefore be negated.
  static long signed(Request arguments, int index) {
    long count = arguments.integer(index);
    if (count == Long.MIN_VALUE) {
      throw new ErrorReply(
          "ERR value is out of range, value must between %d and %d"
              .formatted(-Long.MAX_VALUE, Long.MAX_VALUE));
    }
    return count;
  }

  /// For a count of which zero means all.
  static long orAll(long count) {
    return count == 0 ? Long.MAX_VALUE : count;
  }
}
