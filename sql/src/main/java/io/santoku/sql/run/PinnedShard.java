package io.santoku.sql.run;

import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.Prepared;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.MemoryPool;
import io.santoku.sql.runtime.RowlessRoute;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;

/// Tells, on an event loop and without running it, which shard a statement needs. So a door can
/// take a transaction there.
public final class PinnedShard {
  public static final int MAX_TEXT_BYTES = 64 << 10;

  private PinnedShard() {}

  /// None if it needs no shard or several, is wrong, or would take long to work out.
  public static OptionalInt of(
      SqlService service, byte[] text, Parameters parameters, int shardCount) {
    try {
      Prepared statement = service.sql().prepare(StatementText.decode(text), QuickRunner.MAX_TERMS);
      try (var execution =
          new Execution(
              null, new Budget(), parameters.bind(statement), service.limits(), new MemoryPool())) {
        return Objects.requireNonNull(statement.sharing())
            .routing()
            .pinnedShard(execution, shardCount);
      }
    } catch (BoxException | CancellationException | StackOverflowError _) {
      return OptionalInt.empty();
    }
  }

  private static final class Budget extends RowlessRoute {
    private int checks;

    @Override
    public void onProgress() {
      if (++checks > QuickRunner.MAX_CHECKS) {
        throw new CancellationException();
      }
    }
  }
}
