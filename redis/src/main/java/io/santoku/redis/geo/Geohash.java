package io.santoku.redis.geo;

import io.santoku.engine.memory.Memory;

/// Names a cell of the map by one number: the bits of its column and of its row, taken in turns.
///
/// So the cells within a larger cell have consecutive numbers, and the places in it are one range
/// of scores. A score has 52 bits, which a double holds exactly, for a cell about 60 cm wide.
final class Geohash {
  /// The bits of each coordinate in a score.
  static final int DEPTH = 26;

  static final int TEXT_BYTES = 11;

  private static final long ROW_BITS = 0x5555_5555_5555_5555L;
  private static final long COLUMN_BITS = ROW_BITS << 1;
  private static final String DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz";
  private static final int DIGIT_BITS = 5;

  private Geohash() {}

  static long of(long column, long row) {
    return Long.expand(column, COLUMN_BITS) | Long.expand(row, ROW_BITS);
  }

  static double score(double longitude, double latitude) {
    return (double)
        of(Axis.LONGITUDE.strip(longitude, DEPTH), Axis.LATITUDE.strip(latitude, DEPTH));
  }

  static double longitude(double score) {
    return Axis.LONGITUDE.middle(Long.compress((long) score, COLUMN_BITS), DEPTH);
  }

  static double latitude(double score) {
    return Axis.LATITUDE.middle(Long.compress((long) score, ROW_BITS), DEPTH);
  }

  /// Writes a score as a standard geohash. The bits do not reach the last digit, which is zero.
  static void writeText(long address, double score) {
    long hash =
        of(
            Axis.LONGITUDE.strip(longitude(score), DEPTH),
            Axis.POLE_TO_POLE.strip(latitude(score), DEPTH));
    for (int i = 0; i < TEXT_BYTES; i++) {
      int shift = 2 * DEPTH - (i + 1) * DIGIT_BITS;
      int digit = shift < 0 ? 0 : (int) ((hash >>> shift) % DIGITS.length());
      Memory.putByte(address + i, DIGITS.charAt(digit));
    }
  }
}
