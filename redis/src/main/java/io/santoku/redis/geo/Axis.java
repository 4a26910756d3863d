package io.santoku.redis.geo;

/// A range of degrees around zero. Halving it `depth` times cuts it into strips, numbered from
/// zero.
enum Axis {
  LONGITUDE(180),
  /// As far as the square Web Mercator map reaches.
  LATITUDE(85.05112878),
  /// As a standard geohash has it.
  POLE_TO_POLE(90);

  private final double limit;

  Axis(double limit) {
    this.limit = limit;
  }

  boolean contains(double degrees) {
    return Math.abs(degrees) <= limit;
  }

  /// As in Redis, the upper limit itself falls into a strip beyond the last.
  long strip(double degrees, int depth) {
    return (long) ((degrees + limit) / (2 * limit) * (1L << depth));
  }

  /// Where a strip starts, and the one before it ends.
  double edge(long strip, int depth) {
    return (double) strip / (1L << depth) * (2 * limit) - limit;
  }

  double middle(long strip, int depth) {
    return Math.clamp((edge(strip, depth) + edge(strip + 1, depth)) / 2, -limit, limit);
  }
}
