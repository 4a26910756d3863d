package io.santoku.redis.zset;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// The end of a sorted set from which a command counts, walks or pops.
enum End {
  MIN,
  MAX;

  static End at(Request arguments, int index) {
    if (arguments.is(index, "min")) {
      return MIN;
    }
    if (arguments.is(index, "max")) {
      return MAX;
    }
    throw ErrorReply.syntax();
  }

  /// Turns a rank from the lowest score into one from this end, and back.
  long rank(SortedSetValue set, long rank) {
    return this == MIN ? rank : set.size() - 1 - rank;
  }

  /// Goes to the member that has `skipped` others between it and this end.
  void seek(SortedSetValue set, long skipped) {
    set.seek(rank(set, skipped));
  }

  /// Goes one member further from this end.
  boolean step(SortedSetValue set) {
    return this == MIN ? set.next() : set.previous();
  }

  void pop(SortedSetValue set, long count) {
    if (this == MIN) {
      set.remove(0, count, Cause.ZPOPMIN);
    } else {
      set.remove(set.size() - count, count, Cause.ZPOPMAX);
    }
  }
}
