package io.santoku.sql.run;

import io.santoku.engine.tuple.BoxException;

/// How a statement from another node has ended.
public final class ShardAnswer {
  private final Outcome outcome;
  private final ShardReply reply;

  ShardAnswer(Outcome outcome, ShardReply reply) {
    this.outcome = outcome;
    this.reply = reply;
  }

  /// The reply for a statement that has failed.
  public static byte[] failure(BoxException error) {
    return ShardReply.encode(error);
  }

  public Outcome outcome() {
    return outcome;
  }

  /// For the sender, once the outcome's position is safe.
  public byte[] reply() {
    return outcome.error() == null ? reply.encode() : failure(outcome.error());
  }
}
