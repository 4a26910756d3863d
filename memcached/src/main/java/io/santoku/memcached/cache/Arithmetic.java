package io.santoku.memcached.cache;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.memcached.request.Decimals;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.stats.Counter;
import io.santoku.memcached.stats.Tally;

/// Counts with items that hold an unsigned 64-bit number. An increment wraps round, and a decrement
/// stops at zero.
final class Arithmetic {
  private final Cursor cursor;
  private final Entry entry;
  private final Tally tally;

  Arithmetic(Cursor cursor, Tally tally) {
    this.cursor = cursor;
    this.entry = cursor.entry;
    this.tally = tally;
  }

  Outcome count(Request request) {
    boolean increments = request.operation == Operation.INCREMENT;
    if (!cursor.isOnItem()) {
      if (request.has(Option.CREATES)) {
        return entry.exists() ? Outcome.NOT_STORED : create(request);
      }
      tally.count(increments ? Counter.INCR_MISSES : Counter.DECR_MISSES);
      return Outcome.MISSING;
    }
    // Memcached turns an empty value down before it compares.
    if (entry.value().length() > 0 && cursor.contradicts(request)) {
      return Outcome.CHANGED;
    }
    long old = numberIn(entry.value());
    long number = old + request.delta;
    if (!increments) {
      number = Long.compareUnsigned(old, request.delta) < 0 ? 0 : old - request.delta;
    }
    long formerDeadline = entry.deadline();
    long deadline = request.has(Option.TOUCHES) ? cursor.deadline(request.expiry) : formerDeadline;
    entry.updateString(cursor.digitsOf(number), deadline, Cause.INCRBY);
    entry.touch();
    tally.count(increments ? Counter.INCR_HITS : Counter.DECR_HITS);
    cursor.found.isNewCounter = false;
    return done(request, number, formerDeadline);
  }

  private Outcome create(Request request) {
    cursor.set(cursor.digitsOf(request.initialNumber), 0, request.expiryIfCreated, Cause.INCRBY);
    tally.count(Counter.TOTAL_ITEMS);
    cursor.found.isNewCounter = true;
    return done(request, request.initialNumber, entry.deadline());
  }

  private Outcome done(Request request, long number, long formerDeadline) {
    cursor.found.number = number;
    cursor.noteVersionAfterWrite(request);
    cursor.describeAllButVersion(request, formerDeadline);
    return Outcome.DONE;
  }

  /// Spaces may surround it, as in a value that Memcached has shortened.
  private static long numberIn(Slice value) {
    int start = 0;
    int end = value.length();
    while (start < end && Character.isWhitespace(value.byteAt(start))) {
      start++;
    }
    while (start < end && Character.isWhitespace(value.byteAt(end - 1))) {
      end--;
    }
    return Decimals.parse(value.address() + start, end - start, Failure.NOT_A_NUMBER);
  }
}
