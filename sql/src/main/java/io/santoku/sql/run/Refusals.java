package io.santoku.sql.run;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;

/// What a client is told of a statement that threw.
public final class Refusals {
  private static final System.Logger LOG = System.getLogger(Refusals.class.getName());

  private Refusals() {}

  public static BoxException of(Throwable failure) {
    return switch (failure) {
      case BoxException refusal -> refusal;
      case MemoryExhaustedException _, OutOfMemoryError _ ->
          new BoxException(
              ErrorCode.MEMORY_ISSUE.number(),
              "Failed to allocate memory: " + failure.getMessage());
      case StackOverflowError _ -> ErrorCode.SQL_EXECUTE.with("it is nested too deeply");
      default -> {
        LOG.log(System.Logger.Level.ERROR, "A statement has met an internal error", failure);
        yield ErrorCode.SQL_EXECUTE.with("internal error, of which the server's log says more");
      }
    };
  }
}
