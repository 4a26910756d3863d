package io.santoku.redis.rdb;

import static io.santoku.redis.rdb.ByteReader.require;

import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.Slice;

/// Reads the packed container of streams, and of all types since Redis 7.
///
///     | bytes: u32 | count: u16 | entry | ... | 0xFF |
///     entry:   | string or integer | link |
///     string:  | 10 | u6 |   | 1110 | u12 |   | 0xF0 | u32 |, and the bytes
///     integer: | 0 | u7 |   | 110 | i13 |   | 0xF1 | i16 |   | 0xF2 | i24 |   | 0xF3 | i32 |
///              | 0xF4 | i64 |
///
/// Numbers of whole bytes are little-endian. The *link*, for walking backwards, is the size of what
/// precedes it in the entry: seven bits a byte, highest first, with the top bit set in all bytes but
/// the first.
final class Listpack implements Elements {
  static final int HEADER_BYTES = 6;
  static final int UNKNOWN_COUNT = 0xFFFF;
  static final int STRING_6 = 0x80;
  static final int INTEGER_13 = 0xC0;
  static final int STRING_12 = 0xE0;
  static final int STRING_32 = 0xF0;
  static final int INTEGER_16 = 0xF1;
  static final int INTEGER_24 = 0xF2;
  static final int INTEGER_32 = 0xF3;
  static final int INTEGER_64 = 0xF4;
  static final int END = 0xFF;

  private static final int LINK_BITS = 7;
  private static final int LINK_MASK = (1 << LINK_BITS) - 1;

  private final ByteReader input = new ByteReader();
  private long statedCount;
  private long read;

  static int linkBytes(long size) {
    return Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(size), LINK_BITS);
  }

  static int linkByte(long size, int linkBytes, int index) {
    int bits = (int) (size >>> (LINK_BITS * (linkBytes - 1 - index))) & LINK_MASK;
    return index == 0 ? bits : bits | 0x80;
  }

  Listpack open(Slice bytes) {
    input.wrap(bytes);
    require(input.unsigned(Integer.BYTES) == bytes.length(), "a listpack has the wrong size");
    statedCount = input.unsigned(Short.BYTES);
    read = 0;
    return this;
  }

  @Override
  public boolean hasNext() {
    if (input.peekByte() != END) {
      return true;
    }
    require(input.remaining() == 1, "a listpack has the wrong size");
    require(statedCount == UNKNOWN_COUNT || statedCount == read, "a listpack has the wrong count");
    return false;
  }

  @Override
  public Slice next(StringSlot slot) {
    long entry = input.position();
    int form = input.unsignedByte();
    Slice element;
    if (form >= STRING_6 && form < INTEGER_13) {
      element = slot.view(input, form - STRING_6);
    } else if (form >= STRING_12 && form < STRING_32) {
      element = slot.view(input, (form - STRING_12) << Byte.SIZE | input.unsignedByte());
    } else if (form == STRING_32) {
      element = slot.view(input, input.unsigned(Integer.BYTES));
    } else {
      element = slot.digits(integer(form));
    }
    finish(entry);
    return element;
  }

  /// It is a fault if the next entry is anything else.
  long nextInteger() {
    long entry = input.position();
    long number = integer(input.unsignedByte());
    finish(entry);
    return number;
  }

  private long integer(int form) {
    if (form < STRING_6) {
      return form;
    }
    if (form >= INTEGER_13 && form < STRING_12) {
      int unusedBits = Long.SIZE - 13;
      return ((long) form << Byte.SIZE | input.unsignedByte()) << unusedBits >> unusedBits;
    }
    return input.signed(
        switch (form) {
          case INTEGER_16 -> 2;
          case INTEGER_24 -> 3;
          case INTEGER_32 -> 4;
          case INTEGER_64 -> 8;
          default -> throw new MalformedDataException("a listpack lacks an entry that it needs");
        });
  }

  private void finish(long entry) {
    long size = input.position() - entry;
    // Redis 7 starts the link with a zero byte where the size just fills two bytes or more.
    int linkBytes = linkBytes(size > LINK_MASK && input.peekByte() == 0 ? size + 1 : size);
    for (int i = 0; i < linkBytes; i++) {
      require(input.unsignedByte() == linkByte(size, linkBytes, i), "a listpack has a wrong link");
    }
    read++;
  }
}
