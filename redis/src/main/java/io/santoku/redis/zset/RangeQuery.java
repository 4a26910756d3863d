package io.santoku.redis.zset;

import io.santoku.engine.SortedSetValue;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// Which members a command of the `ZRANGE` kind asks for. Each event loop reuses one.
///
/// [#read] takes `key bound bound [option ...]`, and [#select] then finds the members: [#count] in
/// a row, after [#skipped] others, going away from the end that [#from] gives.
final class RangeQuery implements AutoCloseable {
  private static final long NO_LIMIT = -1;

  /// What a command's name settles.
  ///
  /// @param isOpen whether options may choose other bounds and the other end
  /// @param stores whether a destination comes before the key
  record Form(Bounds bounds, End from, boolean isOpen, boolean stores) {
    static final Form GENERAL = new Form(Bounds.RANK, End.MIN, true, false);
    static final Form STORING = new Form(Bounds.RANK, End.MIN, true, true);

    static Form fixed(Bounds bounds, End from) {
      return new Form(bounds, from, false, false);
    }
  }

  private int keyIndex;
  private Bounds bounds = Bounds.RANK;
  private End from = End.MIN;
  private boolean withScores;
  private long offset;
  private long limit;
  private long skipped;
  private long count;

  private RangeQuery() {}

  static RangeQuery read(Call call, Request arguments, Form form) {
    RangeQuery query = call.local(RangeQuery.class, _ -> new RangeQuery());
    query.readOptions(arguments, form);
    query.check(arguments);
    return query;
  }

  /// Opens the key, and finds the members in it.
  SortedSetValue select(Call call, Request arguments) {
    SortedSetValue set = SortedSets.read(call, keyIndex);
    // Ranks count from the chosen end. Other bounds are absolute, and the nearer one comes first.
    boolean isMirrored = from == End.MAX && bounds != Bounds.RANK;
    long start = bounds.start(set, arguments, keyIndex + (isMirrored ? 2 : 1));
    long end = bounds.end(set, arguments, keyIndex + (isMirrored ? 1 : 2));
    skipped = isMirrored ? set.size() - end : start;
    count = Math.max(end - start, 0);
    if (bounds != Bounds.RANK) {
      applyLimit();
    }
    return set;
  }

  End from() {
    return from;
  }

  long skipped() {
    return skipped;
  }

  long count() {
    return count;
  }

  boolean withScores() {
    return withScores;
  }

  @Override
  public void close() {}

  private void readOptions(Request arguments, Form form) {
    keyIndex = form.stores ? 2 : 1;
    bounds = form.bounds;
    from = form.from;
    withScores = false;
    offset = 0;
    limit = NO_LIMIT;
    for (int i = keyIndex + 3; i < arguments.count(); i++) {
      if (!form.stores && arguments.is(i, "withscores")) {
        withScores = true;
      } else if (i + 2 < arguments.count() && arguments.is(i, "limit")) {
        offset = arguments.integer(++i);
        limit = arguments.integer(++i);
      } else if (form.isOpen && from == End.MIN && arguments.is(i, "rev")) {
        from = End.MAX;
      } else if (form.isOpen && bounds == Bounds.RANK && arguments.is(i, "byscore")) {
        bounds = Bounds.SCORE;
      } else if (form.isOpen && bounds == Bounds.RANK && arguments.is(i, "bylex")) {
        bounds = Bounds.MEMBER;
      } else {
        throw ErrorReply.syntax();
      }
    }
  }

  private void check(Request arguments) {
    if (limit != NO_LIMIT && bounds == Bounds.RANK) {
      throw new ErrorReply(
          "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
    }
    if (withScores && bounds == Bounds.MEMBER) {
      throw new ErrorReply("ERR syntax error, WITHSCORES not supported in combination with BYLEX");
    }
    bounds.checkPair(arguments, keyIndex + 1);
  }

  /// A negative offset leaves nothing, and a negative limit is none.
  private void applyLimit() {
    long passed = offset < 0 ? count : Math.min(offset, count);
    skipped += passed;
    count = limit < 0 ? count - passed : Math.min(count - passed, limit);
  }
}
