package io.santoku.memcached.text;

import io.santoku.engine.memory.Memory;
import io.santoku.memcached.request.Decimals;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Rejection;

/// The kinds of number in a command line. A bad one is a [Rejection] with the given failure.
final class Numbers {
  static final long MAX_CLIENT_FLAGS = 0xFFFF_FFFFL;
  private static final long MAX_DATA_BYTES = Integer.MAX_VALUE - 2;

  private Numbers() {}

  static long expiry(long address, int length, Failure failure) {
    int sign = length > 0 && Memory.getByte(address) == '-' ? 1 : 0;
    long magnitude = upTo(Long.MAX_VALUE, address + sign, length - sign, failure);
    return sign == 0 ? magnitude : -magnitude;
  }

  static int clientFlags(long address, int length) {
    return (int) upTo(MAX_CLIENT_FLAGS, address, length, Failure.MALFORMED);
  }

  static int dataBytes(long address, int length) {
    return (int) upTo(MAX_DATA_BYTES, address, length, Failure.MALFORMED);
  }

  static long upTo(long max, long address, int length, Failure failure) {
    long value = Decimals.parse(address, length, failure);
    if (value < 0 || value > max) {
      throw new Rejection(failure);
    }
    return value;
  }
}
