package io.santoku.sql.run;

import io.santoku.engine.space.Spaces;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// The thread that can run Lua triggers and the functions of indexes.
public interface ApplicationLane {
  /// Runs some work in a dynamic transaction, without blocking the caller.
  CompletableFuture<Outcome> run(Consumer<Spaces> work);

  /// Throws if the running work has had all the time that it may.
  void checkTime();
}
