package io.santoku.engine.effect;

/// Why a key changed, where the kind of effect does not say. Keyspace events carry these names.
public enum Cause {
  SET,
  SETRANGE,
  APPEND,
  INCRBY,
  INCRBYFLOAT,
  DEL,
  EXPIRE,
  PERSIST,
  EXPIRED,
  EVICTED
}
