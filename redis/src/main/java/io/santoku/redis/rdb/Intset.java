package io.santoku.redis.rdb;

import static io.santoku.redis.rdb.ByteReader.require;

import io.santoku.engine.memory.Slice;

/// Reads ascending integers of one width.
///
///     | bytes in each: u32 | count: u32 | integer | ...         little-endian
final class Intset implements Elements {
  private final ByteReader input = new ByteReader();
  private int width;
  private boolean isFirst;
  private long previous;

  Intset open(Slice bytes) {
    input.wrap(bytes);
    width = (int) input.signed(Integer.BYTES);
    require(
        width == Short.BYTES || width == Integer.BYTES || width == Long.BYTES,
        "an intset has an unknown width");
    long count = input.unsigned(Integer.BYTES);
    require(count * width == input.remaining(), "an intset has the wrong size");
    isFirst = true;
    return this;
  }

  @Override
  public boolean hasNext() {
    return input.remaining() > 0;
  }

  @Override
  public Slice next(StringSlot slot) {
    long number = input.signed(width);
    require(isFirst || number > previous, "an intset is out of order");
    isFirst = false;
    previous = number;
    return slot.digits(number);
  }
}
