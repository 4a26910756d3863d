package io.santoku.redis.zset;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.Request;

/// The options of `ZADD` and `GEOADD`, as bits of an `int` so that reading them allocates nothing.
public final class AddOptions {
  public static final int NONE = 0;
  public static final int ONLY_NEW = 1;
  public static final int ONLY_EXISTING = 1 << 1;
  public static final int COUNTS_CHANGES = 1 << 2;
  static final int ONLY_GREATER = 1 << 3;
  static final int ONLY_LESS = 1 << 4;
  static final int INCREMENTS = 1 << 5;

  /// The word for each bit.
  private static final String[] WORDS = {"nx", "xx", "ch", "gt", "lt", "incr"};

  private AddOptions() {}

  /// The option that an argument names, or [#NONE].
  public static int at(Request arguments, int index) {
    for (int bit = 0; bit < WORDS.length; bit++) {
      if (arguments.is(index, WORDS[bit])) {
        return 1 << bit;
      }
    }
    return NONE;
  }

  public static boolean hasSeveral(int options, int among) {
    return Integer.bitCount(options & among) > 1;
  }

  /// Sets a member's score if the options allow it. Returns whether the reply counts it.
  public static boolean put(SortedSetValue set, Slice member, double score, int options) {
    if (options == NONE) {
      return set.put(member, score, Cause.ZADD); // One lookup, for the benchmark zadd-32.
    }
    boolean exists = set.find(member);
    if (exists
        ? set.score() == score || !mayUpdate(options, set.score(), score)
        : !mayAdd(options)) {
      return false;
    }
    return set.put(member, score, Cause.ZADD) || has(options, COUNTS_CHANGES);
  }

  static boolean has(int options, int option) {
    return (options & option) != 0;
  }

  static boolean mayAdd(int options) {
    return !has(options, ONLY_EXISTING);
  }

  /// True for NaN, unless no score at all may change.
  static boolean mayUpdate(int options, double oldScore, double newScore) {
    return !(has(options, ONLY_NEW)
        || (has(options, ONLY_GREATER) && newScore <= oldScore)
        || (has(options, ONLY_LESS) && newScore >= oldScore));
  }
}
