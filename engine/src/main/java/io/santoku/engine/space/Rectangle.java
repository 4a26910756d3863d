package io.santoku.engine.space;

import java.nio.ByteBuffer;
import java.util.Arrays;

/// A box in any number of dimensions, with sides along the axes. It may be a point. Immutable.
final class Rectangle {
  private final double[] low;
  private final double[] high;

  private Rectangle(double[] low, double[] high) {
    this.low = low;
    this.high = high;
  }

  /// From the coordinates of a point, or of any two opposite corners. None is NaN.
  static Rectangle of(double[] coordinates, int dimensions) {
    int other = coordinates.length - dimensions;
    var low = new double[dimensions];
    var high = new double[dimensions];
    for (int axis = 0; axis < dimensions; axis++) {
      // Adding zero makes the two zeros one.
      low[axis] = Math.min(coordinates[axis], coordinates[other + axis]) + 0.0;
      high[axis] = Math.max(coordinates[axis], coordinates[other + axis]) + 0.0;
    }
    return new Rectangle(low, high);
  }

  static Rectangle decode(byte[] bytes, int dimensions) {
    var coordinates = new double[bytes.length / Double.BYTES];
    ByteBuffer.wrap(bytes).asDoubleBuffer().get(coordinates);
    return of(coordinates, dimensions);
  }

  byte[] encode() {
    boolean isPoint = Arrays.equals(low, high);
    var bytes = new byte[(isPoint ? 1 : 2) * low.length * Double.BYTES];
    ByteBuffer.wrap(bytes).asDoubleBuffer().put(low).put(high, 0, isPoint ? 0 : high.length);
    return bytes;
  }

  /// Where its centre is on the Z-order curve: the bits of the coordinates, dealt out in turn.
  byte[] placeOnCurve() {
    var place = new byte[low.length * Long.BYTES];
    for (int axis = 0; axis < low.length; axis++) {
      long bits = Double.doubleToLongBits(low[axis] / 2 + high[axis] / 2);
      long ordered = bits < 0 ? ~bits : bits | Long.MIN_VALUE;
      for (int at = axis; ordered != 0; at += low.length, ordered <<= 1) {
        place[at / Byte.SIZE] |= (byte) (ordered < 0 ? 0x80 >> (at % Byte.SIZE) : 0);
      }
    }
    return place;
  }

  Rectangle union(Rectangle other) {
    var union = new Rectangle(low.clone(), high.clone());
    for (int axis = 0; axis < low.length; axis++) {
      union.low[axis] = Math.min(low[axis], other.low[axis]);
      union.high[axis] = Math.max(high[axis], other.high[axis]);
    }
    return union;
  }

  /// The sum of its lengths.
  double margin() {
    double sum = 0;
    for (int axis = 0; axis < low.length; axis++) {
      sum += high[axis] - low[axis];
    }
    return sum;
  }

  boolean contains(Rectangle other) {
    return isNowhereAbove(low, other.low) && isNowhereAbove(other.high, high);
  }

  /// Without touching it from inside.
  boolean surrounds(Rectangle other) {
    for (int axis = 0; axis < low.length; axis++) {
      if (low[axis] >= other.low[axis] || high[axis] <= other.high[axis]) {
        return false;
      }
    }
    return true;
  }

  boolean overlaps(Rectangle other) {
    return isNowhereAbove(low, other.high) && isNowhereAbove(other.low, high);
  }

  /// To the other's lowest corner. A Euclidean distance is left squared.
  double distanceTo(Rectangle other, boolean isManhattan) {
    double sum = 0;
    for (int axis = 0; axis < low.length; axis++) {
      double point = other.low[axis];
      double gap =
          point < low[axis] ? low[axis] - point : point > high[axis] ? point - high[axis] : 0;
      sum += isManhattan ? gap : gap * gap;
    }
    return sum;
  }

  private static boolean isNowhereAbove(double[] corner, double[] limit) {
    for (int axis = 0; axis < corner.length; axis++) {
      if (corner[axis] > limit[axis]) {
        return false;
      }
    }
    return true;
  }
}
