package io.santoku.redis.geo;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.math.BigDecimal;
import java.math.RoundingMode;

/// A position in degrees.
record Point(double longitude, double latitude) {
  private static final int QUOTED_DECIMALS = 6;

  static Point ofScore(double score) {
    return new Point(Geohash.longitude(score), Geohash.latitude(score));
  }

  /// Reads a longitude and a latitude, and refuses them if they are off the map.
  static Point at(Request arguments, int index) {
    double longitude = arguments.floating(index);
    double latitude = arguments.floating(index + 1);
    if (!Axis.LONGITUDE.contains(longitude) || !Axis.LATITUDE.contains(latitude)) {
      throw new ErrorReply(
          "ERR invalid longitude,latitude pair " + quoted(longitude) + "," + quoted(latitude));
    }
    return new Point(longitude, latitude);
  }

  double score() {
    return Geohash.score(longitude, latitude);
  }

  double metersTo(Point other) {
    return Earth.meters(longitude, latitude, other.longitude, other.latitude);
  }

  /// As C's `%f`, which rounds the exact value where Java's rounds its shortest text.
  private static String quoted(double degrees) {
    String sign = Math.copySign(1, degrees) < 0 ? "-" : "";
    if (Double.isInfinite(degrees)) {
      return sign + "inf";
    }
    return sign
        + new BigDecimal(Math.abs(degrees))
            .setScale(QUOTED_DECIMALS, RoundingMode.HALF_EVEN)
            .toPlainString();
  }
}
