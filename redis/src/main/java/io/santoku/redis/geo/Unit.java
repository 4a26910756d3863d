package io.santoku.redis.geo;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// The units in which clients give and get distances.
enum Unit {
  METER("m", 1),
  KILOMETER("km", 1000),
  FOOT("ft", 0.3048),
  /// Redis's mile, which is 4 mm short.
  MILE("mi", 1609.34);

  private static final Unit[] ALL = values();

  private final String word;
  private final double meters;

  Unit(String word, double meters) {
    this.word = word;
    this.meters = meters;
  }

  static Unit at(Request arguments, int index) {
    for (Unit unit : ALL) {
      if (arguments.is(index, unit.word)) {
        return unit;
      }
    }
    throw new ErrorReply("ERR unsupported unit provided. please use M, KM, FT, MI");
  }

  double toMeters(double length) {
    return length * meters;
  }

  double fromMeters(double length) {
    return length / meters;
  }
}
