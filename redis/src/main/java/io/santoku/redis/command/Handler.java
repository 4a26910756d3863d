package io.santoku.redis.command;

import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;

/// The body of a command. Its arity has been checked and its locks are held.
///
/// It writes exactly one reply, or throws an [ErrorReply] before it has changed or written
/// anything.
@FunctionalInterface
public interface Handler {
  void run(Call call, Request arguments, Reply reply);
}
