package io.santoku.redis.zset;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.Doubles;

/// The ways to bound a range of members. Each comes down to ranks: the range holds those from
/// [#start] up to, but without, [#end], and is empty unless the start is the lower.
enum Bounds {
  /// Ranks, both included. A negative one counts from the end.
  RANK {
    @Override
    void check(Request arguments, int index) {
      arguments.integer(index);
    }

    @Override
    long cut(SortedSetValue set, Request arguments, int index, boolean isUpper) {
      long given = arguments.integer(index);
      long rank = Math.min(given < 0 ? given + set.size() : given, set.size());
      return Math.clamp(isUpper ? rank + 1 : rank, 0, set.size());
    }
  },

  /// Scores, included unless they follow `(`.
  SCORE {
    @Override
    void check(Request arguments, int index) {
      if (Double.isNaN(scoreAt(arguments, index))) {
        throw new ErrorReply("ERR min or max is not a float");
      }
    }

    @Override
    long cut(SortedSetValue set, Request arguments, int index, boolean isUpper) {
      return set.countBelow(scoreAt(arguments, index), isUpper != excludes(arguments, index));
    }
  },

  /// Members, after `[` to include them or `(` to exclude them; `-` and `+` lie beyond them all.
  MEMBER {
    @Override
    void check(Request arguments, int index) {
      boolean isValid =
          switch (byteAt(arguments, index, 0)) {
            case '[', '(' -> true;
            case '-', '+' -> byteAt(arguments, index, 1) == 0;
            default -> false;
          };
      if (!isValid) {
        throw new ErrorReply("ERR min or max not valid string range item");
      }
    }

    @Override
    long cut(SortedSetValue set, Request arguments, int index, boolean isUpper) {
      return switch (byteAt(arguments, index, 0)) {
        case '-' -> 0;
        case '+' -> set.size();
        default -> {
          Slice bound = arguments.slice(index);
          Slice member = bound.wrap(bound.address() + 1, bound.length() - 1);
          yield set.countBelow(member, isUpper != excludes(arguments, index));
        }
      };
    }
  };

  /// Refuses a malformed bound in this argument or the next. Redis does so before any lookup.
  final void checkPair(Request arguments, int index) {
    check(arguments, index);
    check(arguments, index + 1);
  }

  final long start(SortedSetValue set, Request arguments, int index) {
    return cut(set, arguments, index, false);
  }

  final long end(SortedSetValue set, Request arguments, int index) {
    return cut(set, arguments, index, true);
  }

  abstract void check(Request arguments, int index);

  /// How many members lie before the place where a bound cuts the set.
  abstract long cut(SortedSetValue set, Request arguments, int index, boolean isUpper);

  private static double scoreAt(Request arguments, int index) {
    int skipped = excludes(arguments, index) ? 1 : 0;
    return Doubles.parseLeniently(
        arguments.address(index) + skipped, arguments.length(index) - skipped);
  }

  private static boolean excludes(Request arguments, int index) {
    return byteAt(arguments, index, 0) == '(';
  }

  /// Zero past the end.
  private static int byteAt(Request arguments, int index, int offset) {
    return offset < arguments.length(index) ? Memory.getByte(arguments.address(index) + offset) : 0;
  }
}
