package io.santoku.redis.bitmap;

import io.santoku.engine.memory.Memory;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.Decimals;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// Arguments that name a bit. None may lie beyond the longest string that a client may send.
final class BitOffsets {
  private static final String INVALID = "ERR bit offset is not an integer or out of range";

  private BitOffsets() {}

  static long at(Call call, Request arguments, int index) {
    return checked(call, arguments.integer(index, INVALID));
  }

  /// As [#at], but `#n` stands for the start of the nth field of this width.
  static long ofField(Call call, Request arguments, int index, int width) {
    long address = arguments.address(index);
    int length = arguments.length(index);
    if (length == 0 || Memory.getByte(address) != '#') {
      return at(call, arguments, index);
    }
    long field =
        Decimals.isInteger(address + 1, length - 1) ? Decimals.parse(address + 1, length - 1) : -1;
    return checked(call, checked(call, field) * width);
  }

  private static long checked(Call call, long offset) {
    if (offset < 0 || offset >>> 3 >= call.server().host().maxBulkBytes()) {
      throw new ErrorReply(INVALID);
    }
    return offset;
  }
}
