package io.santoku.redis.command;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;

/// A long command that works in short transactions, between which other clients are served.
public interface SteppedJob extends AutoCloseable {
  /// The partition that the next step needs.
  int partition();

  /// Does a little work, with that partition locked. Returns whether there is more.
  boolean step(Call call);

  void finish(Reply reply);

  /// The error for a job that cannot go on. One that writes must say what it has done.
  default ErrorReply stoppedBy(ErrorReply cause) {
    return cause;
  }

  @Override
  void close();
}
