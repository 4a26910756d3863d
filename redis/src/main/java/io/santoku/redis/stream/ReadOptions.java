package io.santoku.redis.stream;

import io.santoku.redis.command.Call;
import io.santoku.redis.command.Timeouts;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// The options of `XREAD` and `XREADGROUP`. Streams are numbered from zero, in the request's order.
final class ReadOptions {
  static final String STREAMS_SYNTAX = "STREAMS key [key ...] id [id ...]";

  private static final long NO_WAIT = -1;

  private long maxCount;
  private long timeoutMillis;
  private boolean awaitsAck;
  private int groupIndex;
  private int firstKey;
  private int streamCount;

  ReadOptions parse(Call call, Request arguments, boolean isForGroup) {
    maxCount = Long.MAX_VALUE;
    timeoutMillis = NO_WAIT;
    awaitsAck = true;
    groupIndex = 0;
    int at = 1;
    while (!arguments.isFollowed(at, "streams")) {
      at = parseOne(call, arguments, at, isForGroup);
    }
    firstKey = at + 1;
    streamCount = (arguments.count() - firstKey) / 2;
    if ((arguments.count() - firstKey) % 2 != 0) {
      throw new ErrorReply(
          "ERR Unbalanced '%s' list of streams: for each stream key an ID%s must be specified."
              .formatted(
                  isForGroup ? "xreadgroup" : "xread", isForGroup ? " or '>'" : ", '+', or '$'"));
    }
    if (isForGroup && groupIndex == 0) {
      throw new ErrorReply("ERR Missing GROUP option for XREADGROUP");
    }
    return this;
  }

  /// The index of `STREAMS` in a request that may be malformed, or zero. Of the values of options,
  /// only the two names after `GROUP` can be that word.
  static int findStreams(Request request) {
    for (int at = 1; at < request.count(); at += request.is(at, "group") ? 3 : 1) {
      if (request.is(at, "streams")) {
        return at;
      }
    }
    return 0;
  }

  /// The index of the value of `BLOCK` in a request that may be malformed, or zero.
  static int findTimeout(Request request) {
    int found = 0;
    for (int at = 1, end = findStreams(request); at < end; at += request.is(at, "group") ? 3 : 1) {
      found = request.is(at, "block") ? at + 1 : found;
    }
    return found;
  }

  /// For each stream.
  long maxCount() {
    return maxCount;
  }

  boolean waits() {
    return timeoutMillis != NO_WAIT;
  }

  long timeoutMillis() {
    return timeoutMillis;
  }

  boolean awaitsAck() {
    return awaitsAck;
  }

  int groupIndex() {
    return groupIndex;
  }

  int consumerIndex() {
    return groupIndex + 1;
  }

  int streamCount() {
    return streamCount;
  }

  int keyIndex(int stream) {
    return firstKey + stream;
  }

  int idIndex(int stream) {
    return firstKey + streamCount + stream;
  }

  /// Returns the index after the option.
  private int parseOne(Call call, Request arguments, int at, boolean isForGroup) {
    if (arguments.isFollowed(at, "block")) {
      timeoutMillis = Timeouts.fromMillis(arguments, at + 1, call.nowMillis());
      return at + 2;
    }
    if (arguments.isFollowed(at, "count")) {
      long count = arguments.integer(at + 1);
      maxCount = count > 0 ? count : Long.MAX_VALUE;
      return at + 2;
    }
    if (at + 2 < arguments.count() && arguments.is(at, "group")) {
      requireGroup(isForGroup, "GROUP");
      groupIndex = at + 1;
      return at + 3;
    }
    if (at < arguments.count() && arguments.is(at, "noack")) {
      requireGroup(isForGroup, "NOACK");
      awaitsAck = false;
      return at + 1;
    }
    if (arguments.isFollowed(at, "claim")) {
      requireGroup(isForGroup, "CLAIM");
      throw Errors.unsupported("XREADGROUP with CLAIM");
    }
    throw ErrorReply.syntax();
  }

  private static void requireGroup(boolean isForGroup, String option) {
    if (!isForGroup) {
      throw new ErrorReply(
          "ERR The "
              + option
              + " option is only supported by XREADGROUP. You called XREAD instead.");
    }
  }
}
