package io.santoku.redis.rdb;

import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// A position in untrusted off-heap bytes, which cannot be moved past their end.
class ByteReader {
  private long position;
  private long end;

  static void require(boolean holds, String problem) {
    if (!holds) {
      throw new MalformedDataException(problem);
    }
  }

  final void wrap(long address, long length) {
    position = address;
    end = address + length;
  }

  final void wrap(Slice bytes) {
    wrap(bytes.address(), bytes.length());
  }

  final long position() {
    return position;
  }

  final long remaining() {
    return end - position;
  }

  /// Returns the address of what it passed over. The count is unsigned.
  final long skip(long count) {
    require(Long.compareUnsigned(count, remaining()) <= 0, "the data ends too soon");
    position += count;
    return position - count;
  }

  final int peekByte() {
    require(remaining() > 0, "the data ends too soon");
    return Memory.getByte(position) & 0xFF;
  }

  final int unsignedByte() {
    return Memory.getByte(skip(1)) & 0xFF;
  }

  /// Little-endian.
  final long unsigned(int bytes) {
    return Long.reverseBytes(bigEndian(bytes)) >>> (Long.SIZE - Byte.SIZE * bytes);
  }

  /// Little-endian.
  final long signed(int bytes) {
    return Long.reverseBytes(bigEndian(bytes)) >> (Long.SIZE - Byte.SIZE * bytes);
  }

  /// Unsigned.
  final long bigEndian(int bytes) {
    long start = skip(bytes);
    long number = 0;
    for (long at = start; at < position; at++) {
      number = number << Byte.SIZE | (Memory.getByte(at) & 0xFF);
    }
    return number;
  }
}
