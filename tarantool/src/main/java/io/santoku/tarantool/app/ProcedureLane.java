package io.santoku.tarantool.app;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.Messages;
import io.santoku.sql.run.ApplicationLane;
import io.santoku.sql.run.Outcome;
import io.santoku.sql.run.Refusals;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// Runs a caller's SQL on the application's thread.
public record ProcedureLane(Procedures procedures, Caller caller) implements ApplicationLane {
  @Override
  public CompletableFuture<Outcome> run(Consumer<Spaces> work) {
    var outcome = new CompletableFuture<Outcome>();
    procedures.run(
        caller,
        spaces -> {
          try {
            work.accept(spaces);
          } catch (MemoryExhaustedException full) {
            throw Refusals.of(full);
          }
          return Messages.tuple();
        },
        new Procedures.Completion() {
          @Override
          public void succeeded(byte[] results, long position) {
            outcome.complete(new Outcome(null, position));
          }

          @Override
          public void failed(BoxException error, long position) {
            outcome.complete(new Outcome(error, position));
          }
        });
    return outcome;
  }

  @Override
  public void checkTime() {
    procedures.checkTime();
  }
}
