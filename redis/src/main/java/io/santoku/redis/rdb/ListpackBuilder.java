package io.santoku.redis.rdb;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.Decimals;

/// Writes a [Listpack].
final class ListpackBuilder implements AutoCloseable {
  private final RdbOutput output;
  private long count;

  ListpackBuilder(Allocator allocator) {
    output = new RdbOutput(allocator);
  }

  void begin() {
    output.clear();
    output.littleEndian(0, Listpack.HEADER_BYTES);
    count = 0;
  }

  void add(long number) {
    int start = output.bytes().length();
    if (number >>> 7 == 0) {
      output.putByte((int) number);
    } else if (fits(number, 13)) {
      output.bigEndian(Listpack.INTEGER_13 << Byte.SIZE | (number & 0x1FFF), Short.BYTES);
    } else if (fits(number, 16)) {
      put(Listpack.INTEGER_16, number, 2);
    } else if (fits(number, 24)) {
      put(Listpack.INTEGER_24, number, 3);
    } else if (fits(number, 32)) {
      put(Listpack.INTEGER_32, number, 4);
    } else {
      put(Listpack.INTEGER_64, number, 8);
    }
    link(start);
  }

  void add(Slice text) {
    int length = text.length();
    if (Decimals.isInteger(text.address(), length)) {
      add(Decimals.parse(text.address(), length));
      return;
    }
    int start = output.bytes().length();
    if (length >>> 6 == 0) {
      output.putByte(Listpack.STRING_6 | length);
    } else if (length >>> 12 == 0) {
      output.bigEndian(Listpack.STRING_12 << Byte.SIZE | length, Short.BYTES);
    } else {
      put(Listpack.STRING_32, length, Integer.BYTES);
    }
    output.raw(text);
    link(start);
  }

  /// The view is good until the next listpack is begun, or this one is cleared.
  Slice finish() {
    output.putByte(Listpack.END);
    Slice bytes = output.bytes();
    Memory.putInt(bytes.address(), bytes.length());
    Memory.putShort(bytes.address() + Integer.BYTES, (int) Math.min(count, Listpack.UNKNOWN_COUNT));
    return bytes;
  }

  void clear() {
    output.clear();
  }

  @Override
  public void close() {
    output.close();
  }

  private static boolean fits(long number, int bits) {
    return number << (Long.SIZE - bits) >> (Long.SIZE - bits) == number;
  }

  private void put(int form, long number, int bytes) {
    output.putByte(form);
    output.littleEndian(number, bytes);
  }

  private void link(int start) {
    int size = output.bytes().length() - start;
    int linkBytes = Listpack.linkBytes(size);
    for (int i = 0; i < linkBytes; i++) {
      output.putByte(Listpack.linkByte(size, linkBytes, i));
    }
    count++;
  }
}
