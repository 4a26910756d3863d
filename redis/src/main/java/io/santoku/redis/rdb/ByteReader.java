package io.santoku.redis.rdb;

import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// A position in untrusted off-heap bytes, which cannot be moved past their end.
class ByteReader {
  static final String ENDS_TOO_SOON = "the data ends too soon";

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

  /// As [#remaining], with those that have yet to be fetched.
  long bytesToCome() {
    return remaining();
  }

  /// Whether an address is good only until the next read.
  boolean movesItsBytes() {
    return false;
  }

  /// Makes this many bytes remain, where there are more to be had. The count is unsigned.
  void fetch(long count) {
    throw new MalformedDataException(ENDS_TOO_SOON);
  }

  /// Returns the address of what it passed over. The count is unsigned.
  final long skip(long count) {
    if (Long.compareUnsigned(count, remaining()) > 0) {
      fetch(count);
    }
    position += count;
    return position - count;
  }

  final int peekByte() {
    if (remaining() == 0) {
      fetch(1);
    }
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
