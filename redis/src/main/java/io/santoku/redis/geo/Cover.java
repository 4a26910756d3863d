package io.santoku.redis.geo;

import java.util.ArrayList;
import java.util.List;

/// Chooses the cells in which to look for the places within a shape: the one that holds the center,
/// and those of its eight neighbours that the shape may reach.
///
/// The size of the cells and their order are the same as in Redis, because an unsorted reply shows
/// them, and they decide what `COUNT ANY` finds.
final class Cover {
  /// The scores from `min` up to, but without, `max`.
  record Cell(double min, double max) {}

  private record Offset(int east, int north) {}

  private static final List<Offset> NEIGHBOURHOOD =
      List.of(
          new Offset(0, 0),
          new Offset(0, 1),
          new Offset(0, -1),
          new Offset(1, 0),
          new Offset(-1, 0),
          new Offset(1, 1),
          new Offset(-1, 1),
          new Offset(1, -1),
          new Offset(-1, -1));

  /// Half the width of the Mercator map.
  private static final double HALF_MAP_METERS = 20_037_726.37;

  /// Beyond each of these latitudes, cells are so narrow that the next size up is taken.
  private static final double[] HIGH_LATITUDES = {66, 80};

  /// What the shape spans of one axis.
  private record Span(Axis axis, double center, double radius) {
    /// The center's strip or a neighbour of it. The map wraps around.
    long strip(int offset, int depth) {
      long own = axis.strip(center, depth);
      return offset == 0 ? own : Math.floorMod(own + offset, 1L << depth);
    }

    boolean exceedsNeighbours(int depth) {
      return center - radius < axis.edge(strip(-1, depth), depth)
          || center + radius > axis.edge(strip(1, depth) + 1, depth);
    }

    boolean stopsShortOf(int offset, int depth) {
      long own = strip(0, depth);
      return (offset < 0 && center - radius > axis.edge(own, depth))
          || (offset > 0 && center + radius < axis.edge(own + 1, depth));
    }
  }

  private Cover() {}

  static List<Cell> of(Point center, Shape shape) {
    double halfHeight = Earth.degreesAlongMeridian(shape.halfHeightMeters());
    // The shape spans the most longitudes on the side that faces a pole.
    double halfWidth =
        Earth.degreesAlongParallel(
            shape.halfWidthMeters(), Math.abs(center.latitude()) + halfHeight);
    var columns = new Span(Axis.LONGITUDE, center.longitude(), halfWidth);
    var rows = new Span(Axis.LATITUDE, center.latitude(), halfHeight);

    int depth = likelyDepth(shape.reachMeters(), center.latitude());
    if (depth > 1 && (columns.exceedsNeighbours(depth) || rows.exceedsNeighbours(depth))) {
      depth--;
    }
    return cells(columns, rows, depth);
  }

  private static int likelyDepth(double reachMeters, double latitude) {
    if (reachMeters == 0) {
      return Geohash.DEPTH;
    }
    int doublings = 0;
    while (Math.scalb(reachMeters, doublings) < HALF_MAP_METERS) {
      doublings++;
    }
    int depth = doublings - 1;
    for (double high : HIGH_LATITUDES) {
      depth -= Math.abs(latitude) > high ? 1 : 0;
    }
    return Math.clamp(depth, 1, Geohash.DEPTH);
  }

  private static List<Cell> cells(Span columns, Span rows, int depth) {
    var cells = new ArrayList<Cell>(NEIGHBOURHOOD.size());
    int finerBits = 2 * (Geohash.DEPTH - depth);
    for (Offset offset : NEIGHBOURHOOD) {
      // With two strips to an axis, the neighbours on both sides are one, and always needed.
      boolean isNeeded =
          depth == 1
              || !(columns.stopsShortOf(offset.east, depth)
                  || rows.stopsShortOf(offset.north, depth));
      long hash = Geohash.of(columns.strip(offset.east, depth), rows.strip(offset.north, depth));
      var cell = new Cell((double) (hash << finerBits), (double) ((hash + 1) << finerBits));
      if (isNeeded && !cells.contains(cell)) {
        cells.add(cell);
      }
    }
    return cells;
  }
}
