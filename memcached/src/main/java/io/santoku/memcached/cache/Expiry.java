package io.santoku.memcached.cache;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.Transaction;
import io.santoku.memcached.request.Item;

/// Turns Memcached's expiries into deadlines. Zero is never, up to 30 days is seconds from now,
/// more is a Unix time, and a negative one has passed already.
final class Expiry {
  private static final long MAX_RELATIVE_SECONDS = 30 * 24 * 60 * 60;

  /// Thousands of years ahead, and still safe to count in milliseconds.
  private static final long MAX_UNIX_SECONDS = 1L << 37;

  private static final long LONG_AGO_MILLIS = 1;

  private Expiry() {}

  /// It reads the clock only if it must.
  static long deadline(long expiry, Transaction transaction) {
    if (expiry <= 0) {
      return expiry == 0 ? NO_DEADLINE : LONG_AGO_MILLIS;
    }
    return expiry <= MAX_RELATIVE_SECONDS
        ? transaction.nowMillis() + expiry * 1000
        : Math.min(expiry, MAX_UNIX_SECONDS) * 1000;
  }

  /// Rounded up, so that an item that has just been given 60 seconds has 60.
  static long secondsToLive(long deadline, Transaction transaction) {
    return deadline == NO_DEADLINE
        ? Item.NEVER_EXPIRES
        : Math.max(Math.ceilDiv(deadline - transaction.nowMillis(), 1000), 0);
  }
}
