package io.santoku.memcached.text;

import io.santoku.engine.memory.Memory;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Request;

/// The value that follows a storage command's line.
final class DataBlock {
  private static final Failure BAD_END = Failure.malformed("bad data chunk");
  private static final int CRLF = '\r' | '\n' << 8;

  private DataBlock() {}

  /// Returns the address after what the request takes, or [Line#UNFINISHED]. A value that is too
  /// large is not waited for.
  static long read(long start, long end, int length, int maxLength, Request request) {
    if (length > maxLength) {
      request.refuseValue(Failure.TOO_LARGE);
      return skip(start, length, request);
    }
    if (end - start < length + 2L) {
      return Line.UNFINISHED;
    }
    request.data.wrap(start, length);
    if (Memory.getUnsignedShort(start + length) != CRLF) {
      request.refuse(BAD_END);
    }
    return start + length + 2;
  }

  static long skip(long start, int length, Request request) {
    request.bytesToSkip = length + 2L;
    return start;
  }
}
