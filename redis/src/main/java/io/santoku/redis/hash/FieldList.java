package io.santoku.redis.hash;

import io.santoku.redis.command.Counts;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// Where the arguments of a `FIELDS numfields ...` clause lie: from `first` to just before `end`.
record FieldList(int first, int end) {
  static final String USAGE = "FIELDS numfields field...";

  private static final String NOT_POSITIVE = "ERR Number of fields must be a positive integer";

  /// Redis quotes a stray argument whole, but an error's text passes through the heap.
  private static final int MAX_QUOTED_BYTES = 1 << 20;

  /// For a command that has nothing else after its key.
  static FieldList afterKey(Request arguments) {
    if (!arguments.is(2, "fields")) {
      throw new ErrorReply("ERR Mandatory argument FIELDS is missing or not at the right position");
    }
    long count = Counts.atLeast(1, arguments, 3, NOT_POSITIVE);
    if (count != arguments.count() - 4) {
      throw new ErrorReply("ERR The `numfields` parameter must match the number of arguments");
    }
    return new FieldList(4, arguments.count());
  }

  /// For a clause that options may precede and follow.
  static FieldList amongOptions(
      Request arguments, int countIndex, int argumentsPerField, String badCount) {
    long count = Counts.between(1, Integer.MAX_VALUE, arguments, countIndex, badCount);
    long end = countIndex + 1 + count * argumentsPerField;
    if (end > arguments.count()) {
      throw new ErrorReply("ERR wrong number of arguments");
    }
    return new FieldList(countIndex + 1, (int) end);
  }

  static ErrorReply repeated() {
    return new ErrorReply("ERR FIELDS keyword specified multiple times");
  }

  static ErrorReply missing() {
    return new ErrorReply("ERR missing FIELDS argument");
  }

  /// For an argument that is neither an option nor part of the clause.
  static ErrorReply stray(Request arguments, int index) {
    return new ErrorReply("ERR unknown argument: " + arguments.excerpt(index, MAX_QUOTED_BYTES));
  }

  /// The number of arguments.
  int count() {
    return end - first;
  }
}
