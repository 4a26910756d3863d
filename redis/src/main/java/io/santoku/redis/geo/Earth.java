package io.santoku.redis.geo;

/// Distances on the sphere that Redis takes the Earth for. Angles are in degrees.
final class Earth {
  private static final double RADIUS_METERS = 6_372_797.560856;
  private static final double RADIANS_PER_DEGREE = Math.PI / 180;

  private Earth() {}

  /// Along a great circle, by the haversine formula.
  static double meters(
      double fromLongitude, double fromLatitude, double toLongitude, double toLatitude) {
    double across = Math.sin((radians(toLongitude) - radians(fromLongitude)) / 2);
    if (across == 0) {
      return metersAlongMeridian(fromLatitude, toLatitude);
    }
    double along = Math.sin((radians(toLatitude) - radians(fromLatitude)) / 2);
    double haversine =
        along * along
            + Math.cos(radians(fromLatitude)) * Math.cos(radians(toLatitude)) * across * across;
    // Between antipodes, rounding may take it past one.
    return 2 * RADIUS_METERS * Math.asin(Math.sqrt(Math.min(haversine, 1)));
  }

  static double metersAlongMeridian(double fromLatitude, double toLatitude) {
    return RADIUS_METERS * Math.abs(radians(toLatitude) - radians(fromLatitude));
  }

  static double degreesAlongMeridian(double meters) {
    return meters / RADIUS_METERS / RADIANS_PER_DEGREE;
  }

  static double degreesAlongParallel(double meters, double latitude) {
    return meters / RADIUS_METERS / Math.cos(radians(latitude)) / RADIANS_PER_DEGREE;
  }

  private static double radians(double degrees) {
    return degrees * RADIANS_PER_DEGREE;
  }
}
