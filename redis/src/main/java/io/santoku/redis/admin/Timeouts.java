package io.santoku.redis.admin;

import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// Reads timeouts from requests.
final class Timeouts {
  private Timeouts() {}

  static long millisAt(Call call, Request arguments, int index) {
    long millis = arguments.integer(index, "ERR timeout is not an integer or out of range");
    if (millis < 0) {
      throw new ErrorReply("ERR timeout is negative");
    }
    if (millis > Long.MAX_VALUE - call.nowMillis()) {
      throw new ErrorReply("ERR timeout is out of range");
    }
    return millis;
  }
}
