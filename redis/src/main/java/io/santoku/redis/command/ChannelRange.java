package io.santoku.redis.command;

import io.santoku.redis.protocol.Request;

/// Which arguments of a request name channels that it publishes or listens to.
///
/// @param to a negative one counts from the end
public record ChannelRange(int first, int to, boolean arePatterns) {
  static final ChannelRange NONE = new ChannelRange(1, 0, false);

  public int last(Request request) {
    return to < 0 ? request.count() + to : to;
  }
}
