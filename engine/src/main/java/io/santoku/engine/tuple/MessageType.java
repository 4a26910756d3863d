package io.santoku.engine.tuple;

/// The kinds of MessagePack value, with Tarantool's two extensions set apart.
public enum MessageType {
  NIL,
  BOOLEAN,
  /// From 0 to 2^64 - 1, in whichever encoding.
  UNSIGNED,
  NEGATIVE,
  FLOAT,
  DOUBLE,
  DECIMAL,
  STRING,
  BINARY,
  UUID,
  ARRAY,
  MAP,
  EXTENSION;

  public boolean isInteger() {
    return this == UNSIGNED || this == NEGATIVE;
  }

  public boolean isNumber() {
    return isInteger() || this == FLOAT || this == DOUBLE || this == DECIMAL;
  }
}
