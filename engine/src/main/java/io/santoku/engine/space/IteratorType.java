package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;

/// Which tuples a search finds, given its key. The order is that of Tarantool's codes.
public enum IteratorType {
  EQ,
  REQ,
  ALL,
  LT,
  LE,
  GE,
  GT,
  BITS_ALL_SET,
  BITS_ANY_SET,
  BITS_ALL_NOT_SET,
  OVERLAPS,
  NEIGHBOR;

  private static final IteratorType[] BY_CODE = values();

  public static IteratorType of(long code) {
    if (code < 0 || code >= BY_CODE.length) {
      throw ErrorCode.ILLEGAL_PARAMS.with("Invalid iterator type");
    }
    return BY_CODE[(int) code];
  }

  public boolean isDescending() {
    return this == REQ || this == LT || this == LE;
  }
}
