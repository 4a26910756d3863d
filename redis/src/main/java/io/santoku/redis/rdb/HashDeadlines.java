package io.santoku.redis.rdb;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.rdb.ByteReader.require;

/// How the forms of a hash state a field's deadline, in Unix milliseconds.
final class HashDeadlines {
  /// In the year 10889.
  static final long LATEST = (1L << 48) - 1;

  private static final long NONE_IN_REDIS = 0;
  private static final long NONE_IN_VALKEY = -1;

  private HashDeadlines() {}

  static long fromAbsolute(long stated) {
    require(stated >= 0 && stated <= LATEST, "a field's deadline is out of range");
    return stated == NONE_IN_REDIS ? NO_DEADLINE : stated;
  }

  /// Counted from one, at the earliest deadline in the hash.
  static long fromRelative(long stated, long earliest) {
    return stated == NONE_IN_REDIS ? NO_DEADLINE : fromAbsolute(earliest + stated - 1);
  }

  static long toRelative(long deadline, long earliest) {
    return deadline == NO_DEADLINE ? NONE_IN_REDIS : deadline - earliest + 1;
  }

  static long toValkey(long deadline) {
    return deadline == NO_DEADLINE ? NONE_IN_VALKEY : deadline;
  }

  /// Valkey allows later deadlines than Redis's forms can hold.
  static long fromValkey(long stated) {
    require(stated >= NONE_IN_VALKEY, "a field's deadline is out of range");
    return stated == NONE_IN_VALKEY ? NO_DEADLINE : Math.clamp(stated, 1, LATEST);
  }
}
