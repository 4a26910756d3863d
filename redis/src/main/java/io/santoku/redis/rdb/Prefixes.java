package io.santoku.redis.rdb;

/// The first bytes of RDB's lengths, strings and scores.
///
///     length: | 00 | u6 |   | 01 | u14 |   | 0x80 | u32 |   | 0x81 | u64 |      big-endian
///     string: | length | bytes |
///             | 0xC0 | i8 |   | 0xC1 | i16 |   | 0xC2 | i32 |                   little-endian
///             | 0xC3 | compressed length | length | LZF |
///     score:  | length: u8 | decimal text |   or one of the three bytes below
final class Prefixes {
  static final int LENGTH_14 = 0x40;
  static final int LENGTH_32 = 0x80;
  static final int LENGTH_64 = 0x81;

  static final int INTEGER_8 = 0xC0;
  static final int INTEGER_16 = 0xC1;
  static final int INTEGER_32 = 0xC2;
  static final int COMPRESSED = 0xC3;

  static final int NOT_A_NUMBER = 0xFD;
  static final int POSITIVE_INFINITY = 0xFE;
  static final int NEGATIVE_INFINITY = 0xFF;

  private Prefixes() {}
}
