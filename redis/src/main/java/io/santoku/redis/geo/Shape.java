package io.santoku.redis.geo;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// The area that a search takes in around its center. Its sizes are in its own unit.
sealed interface Shape {
  Unit unit();

  /// From the center to the east or west.
  double halfWidthMeters();

  /// From the center to the north or south.
  double halfHeightMeters();

  /// From the center to the furthest point.
  double reachMeters();

  /// How far a point is from the center, or NaN if it lies outside.
  double metersIfInside(Point center, Point point);

  record Circle(double radius, Unit unit) implements Shape {
    /// Reads `radius unit`.
    static Circle at(Request arguments, int index) {
      double radius = arguments.floating(index, "ERR need numeric radius");
      if (radius < 0) {
        throw new ErrorReply("ERR radius cannot be negative");
      }
      return new Circle(radius, Unit.at(arguments, index + 1));
    }

    @Override
    public double halfWidthMeters() {
      return reachMeters();
    }

    @Override
    public double halfHeightMeters() {
      return reachMeters();
    }

    @Override
    public double reachMeters() {
      return unit.toMeters(radius);
    }

    @Override
    public double metersIfInside(Point center, Point point) {
      double meters = center.metersTo(point);
      return meters <= reachMeters() ? meters : Double.NaN;
    }
  }

  /// Its width is measured at the latitude of each point.
  record Box(double width, double height, Unit unit) implements Shape {
    /// Reads `width height unit`.
    static Box at(Request arguments, int index) {
      double width = arguments.floating(index, "ERR need numeric width");
      double height = arguments.floating(index + 1, "ERR need numeric height");
      if (width < 0 || height < 0) {
        throw new ErrorReply("ERR height or width cannot be negative");
      }
      return new Box(width, height, Unit.at(arguments, index + 2));
    }

    @Override
    public double halfWidthMeters() {
      return unit.toMeters(width / 2);
    }

    @Override
    public double halfHeightMeters() {
      return unit.toMeters(height / 2);
    }

    @Override
    public double reachMeters() {
      return unit.toMeters(Math.sqrt(width * width + height * height) / 2);
    }

    @Override
    public double metersIfInside(Point center, Point point) {
      boolean isInside =
          Earth.metersAlongMeridian(point.latitude(), center.latitude()) <= halfHeightMeters()
              && Earth.meters(
                      point.longitude(), point.latitude(), center.longitude(), point.latitude())
                  <= halfWidthMeters();
      return isInside ? center.metersTo(point) : Double.NaN;
    }
  }
}
