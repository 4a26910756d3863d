package io.santoku.redis.rdb;

import static io.santoku.redis.rdb.ByteReader.require;

import io.santoku.engine.memory.Slice;

/// Reads the small hash of Redis 2.4 and before, as fields and values in turn.
///
///     | pairs: u8, or 254 if unknown | pair | ... | 0xFF |
///     pair:   | length | field | length | padding: u8 | value | that many bytes |
///     length: | u8 |   | 254 | u32, little-endian |
final class Zipmap implements Elements {
  private static final int LARGE = 254;
  private static final int END = 0xFF;

  private final ByteReader input = new ByteReader();
  private int statedPairs;
  private long read;

  Zipmap open(Slice bytes) {
    input.wrap(bytes);
    statedPairs = input.unsignedByte();
    read = 0;
    return this;
  }

  @Override
  public boolean hasNext() {
    if (input.peekByte() != END) {
      return true;
    }
    require(input.remaining() == 1, "a zipmap has the wrong size");
    require(statedPairs == LARGE || 2L * statedPairs == read, "a zipmap has the wrong count");
    return false;
  }

  @Override
  public Slice next(StringSlot slot) {
    int first = input.unsignedByte();
    require(first != END, "a zipmap ends too soon");
    long length = first == LARGE ? input.unsigned(Integer.BYTES) : first;
    boolean isValue = read++ % 2 == 1;
    int padding = isValue ? input.unsignedByte() : 0;
    Slice element = slot.view(input, length);
    input.skip(padding);
    return element;
  }
}
