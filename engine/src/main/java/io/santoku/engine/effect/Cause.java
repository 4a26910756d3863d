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
  EVICTED(10);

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
