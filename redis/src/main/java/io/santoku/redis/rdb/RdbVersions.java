package io.santoku.redis.rdb;

/// The versions of RDB. Redis and Valkey share those up to 11, and then go their own ways.
public final class RdbVersions {
  /// Of Redis 2.6, the first with `DUMP`.
  static final int FIRST_WITH_DUMP = 6;

  static final int FIRST_WITH_FUNCTIONS = 10;

  /// Of Redis 8.8.
  static final int NEWEST_REDIS = 14;

  /// Of Valkey 9.
  static final int VALKEY = 80;

  private RdbVersions() {}

  public static boolean isKnown(int version) {
    return version <= NEWEST_REDIS || version == VALKEY;
  }
}
