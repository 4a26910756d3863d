package io.santoku.console.api;

import io.santoku.redis.client.Answer;
import org.jspecify.annotations.Nullable;

/// Reads the replies of a pipeline in which only some commands must succeed.
public final class Replies {
  private Replies() {}

  /// An error reply refuses the request.
  public static Answer accepted(Answer reply) {
    if (reply instanceof Answer.Refusal refusal) {
      throw ApiError.of(refusal);
    }
    return reply;
  }

  /// Null for an error, for nil, and for the negative numbers by which `PTTL` says "none".
  public static @Nullable Long amount(Answer reply) {
    return reply instanceof Answer.Whole && reply.number() >= 0 ? reply.number() : null;
  }
}
