package io.santoku.redis.rdb;

import io.santoku.engine.effect.MalformedDataException;

/// The forms of a value, each with its code and the version of RDB that brought it.
public enum RdbType {
  STRING(0, 1),
  LIST(1, 1),
  SET(2, 1),
  SORTED_SET(3, 1),
  HASH(4, 1),
  SORTED_SET_BINARY(5, 8),
  MODULE_PRERELEASE(6, 8),
  MODULE(7, 8),
  HASH_ZIPMAP(9, 2),
  LIST_ZIPLIST(10, 2),
  SET_INTSET(11, 2),
  SORTED_SET_ZIPLIST(12, 2),
  HASH_ZIPLIST(13, 4),
  LIST_QUICKLIST(14, 7),
  STREAM(15, 9),
  HASH_LISTPACK(16, 10),
  SORTED_SET_LISTPACK(17, 10),
  LIST_QUICKLIST_2(18, 10),
  /// Adds the counters from which a group's lag is found.
  STREAM_2(19, 10),
  SET_LISTPACK(20, 11),
  /// Adds the time at which each consumer last got an entry.
  STREAM_3(21, 11),
  HASH_DEADLINES_PRERELEASE(22, 12),
  HASH_DEADLINES_LISTPACK_PRERELEASE(23, 12),
  HASH_DEADLINES(24, 12),
  HASH_DEADLINES_LISTPACK(25, 12),
  /// Adds what `XADD IDMP` remembers.
  STREAM_4(26, 13),
  /// Adds the pending entries that `XNACK` has left without a consumer.
  STREAM_5(27, 14),
  ARRAY(28, 14),
  /// No value, but what modules have attached to the one that follows.
  MODULE_METADATA(243, 13),
  HASH_DEADLINES_VALKEY(22, RdbVersions.VALKEY);

  private static final RdbType[] ALL = values();
  private static final int LAST_SHARED_VERSION = 11;

  private final int code;
  private final int version;

  RdbType(int code, int version) {
    this.code = code;
    this.version = version;
  }

  /// The version says only whose codes these are: like Redis, it allows a form that is newer.
  public static RdbType of(int code, int version) {
    for (RdbType type : ALL) {
      if (type.code == code
          && (type.version <= LAST_SHARED_VERSION
              || (type.version == RdbVersions.VALKEY) == (version == RdbVersions.VALKEY))) {
        return type;
      }
    }
    throw new MalformedDataException("a value has the unknown type " + code);
  }

  public int code() {
    return code;
  }

  /// The oldest version that has this form.
  public int version() {
    return version;
  }
}
