package io.santoku.engine.effect;

/// Why a key changed, where the kind of effect does not say. Keyspace events carry these names. The
/// codes are part of the file format.
public enum Cause {
  /// For an effect that needs none, and for a snapshot's.
  NONE(0),
  SET(1),
  SETRANGE(2),
  APPEND(3),
  INCRBY(4),
  INCRBYFLOAT(5),
  DEL(6),
  EXPIRE(7),
  PERSIST(8),
  EXPIRED(9),
  EVICTED(10),
  SETBIT(11),
  PFADD(12),
  RESTORE(13),
  SORTSTORE(14),
  LPUSH(15),
  RPUSH(16),
  LPOP(17),
  RPOP(18),
  LINSERT(19),
  LSET(20),
  LREM(21),
  LTRIM(22),
  SADD(23),
  SREM(24),
  SPOP(25),
  SINTERSTORE(26),
  SUNIONSTORE(27),
  SDIFFSTORE(28),
  HSET(29),
  HINCRBY(30),
  HINCRBYFLOAT(31),
  HDEL(32),
  HEXPIRE(33),
  HPERSIST(34),
  HEXPIRED(35),
  ZADD(36),
  ZINCR(37),
  ZREM(38),
  ZREMRANGEBYSCORE(39),
  ZREMRANGEBYRANK(40),
  ZREMRANGEBYLEX(41),
  ZPOPMIN(42),
  ZPOPMAX(43),
  ZINTERSTORE(44),
  ZUNIONSTORE(45),
  ZDIFFSTORE(46),
  ZRANGESTORE(47),
  GEORADIUSSTORE(48),
  GEOSEARCHSTORE(49),
  XADD(50),
  XTRIM(51),
  XDEL(52),
  XSETID(53),
  XGROUP_CREATE(54),
  XGROUP_SETID(55),
  XGROUP_DESTROY(56),
  XGROUP_CREATECONSUMER(57),
  XGROUP_DELCONSUMER(58),
  NEW(59),
  RENAME_FROM(60),
  RENAME_TO(61),
  MOVE_FROM(62),
  MOVE_TO(63),
  COPY_TO(64);

  private static final Cause[] BY_CODE = new Cause[values().length];

  static {
    for (Cause cause : values()) {
      BY_CODE[cause.code] = cause;
    }
  }

  final int code;

  Cause(int code) {
    this.code = code;
  }

  static Cause of(int code) {
    if (code >= BY_CODE.length) {
      throw new MalformedDataException("an effect has the unknown cause " + code);
    }
    return BY_CODE[code];
  }
}
