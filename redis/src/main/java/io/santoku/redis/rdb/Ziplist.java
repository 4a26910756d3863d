package io.santoku.redis.rdb;

import static io.santoku.redis.rdb.ByteReader.require;

import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.Slice;

/// Reads the packed container of Redis 6 and before.
///
///     | bytes: u32 | offset of the last entry: u32 | count: u16 | entry | ... | 0xFF |
///     entry:   | size of the one before: u8, or 254 and u32 | string or integer |
///     string:  | 00 | u6 |   | 01 | u14 |   | 10 | unused | u32 |, big-endian, and the bytes
///     integer: | 0xFE | i8 |   | 0xC0 | i16 |   | 0xF0 | i24 |   | 0xD0 | i32 |   | 0xE0 | i64 |
///              | 0xF1 + 0 to 12 |
final class Ziplist implements Elements {
  private static final int UNKNOWN_COUNT = 0xFFFF;
  private static final int LARGE_SIZE = 254;
  private static final int ZERO = 0xF1;
  private static final int TWELVE = 0xFD;
  private static final int END = 0xFF;

  private final ByteReader input = new ByteReader();
  private long statedLastEntry;
  private long statedCount;
  private long previousEntry;
  private long read;

  Ziplist open(Slice bytes) {
    input.wrap(bytes);
    require(input.unsigned(Integer.BYTES) == bytes.length(), "a ziplist has the wrong size");
    statedLastEntry = bytes.address() + input.unsigned(Integer.BYTES);
    statedCount = input.unsigned(Short.BYTES);
    previousEntry = input.position();
    read = 0;
    return this;
  }

  @Override
  public boolean hasNext() {
    if (input.peekByte() != END) {
      return true;
    }
    require(input.remaining() == 1, "a ziplist has the wrong size");
    require(statedLastEntry == previousEntry, "a ziplist has the wrong last entry");
    require(statedCount == UNKNOWN_COUNT || statedCount == read, "a ziplist has the wrong count");
    return false;
  }

  @Override
  public Slice next(StringSlot slot) {
    long entry = input.position();
    int first = input.unsignedByte();
    require(first != END, "a ziplist ends too soon");
    long previousSize = first == LARGE_SIZE ? input.unsigned(Integer.BYTES) : first;
    require(previousSize == entry - previousEntry, "a ziplist has a wrong link");
    previousEntry = entry;
    read++;
    int form = input.unsignedByte();
    return switch (form >>> 6) {
      case 0 -> slot.view(input, form);
      case 1 -> slot.view(input, (form & 0x3F) << Byte.SIZE | input.unsignedByte());
      case 2 -> slot.view(input, input.bigEndian(Integer.BYTES));
      default -> slot.digits(integer(form));
    };
  }

  private long integer(int form) {
    if (form >= ZERO && form <= TWELVE) {
      return (long) form - ZERO;
    }
    return input.signed(
        switch (form) {
          case 0xFE -> 1;
          case 0xC0 -> 2;
          case 0xF0 -> 3;
          case 0xD0 -> 4;
          case 0xE0 -> 8;
          default -> throw new MalformedDataException("a ziplist has an unknown form of entry");
        });
  }
}
