package io.santoku.sql.run;

import io.santoku.engine.Store;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.Prepared;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Program;
import io.santoku.sql.runtime.Remote;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/// Runs, for one [LongRun] at a cluster's home, the statements that are for a shard or for the
/// home's leader. This node's schema may be behind theirs, or ahead.
final class Forwarding {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final long PAUSE_NANOS = 10_000_000;

  private final SqlService service;
  private final Job job;
  private final Store store;
  private final long startNanos = System.nanoTime();
  private boolean hasCaughtUp;

  Forwarding(SqlService service, Job job, Store store) {
    this.service = service;
    this.job = job;
    this.store = store;
  }

  /// At the home, only system spaces have rows to write.
  static boolean takes(Prepared statement) {
    return statement.program().kind() == Program.Kind.ROUTED || Need.writes(statement);
  }

  /// Returns false if it has not run, and is to be compiled again.
  boolean tryRun(Prepared statement, Spaces spaces, Runnable onProgress) {
    var dispatch = new Dispatch(service, job.requester(), statement);
    var route =
        new ResultsRoute(job.requester().session(), job.results()) {
          @Override
          public void onProgress() {
            onProgress.run();
          }

          @Override
          public Remote remote() {
            return dispatch;
          }
        };
    Prepared routed =
        Need.writes(statement)
            ? statement.with(
                statement.program().with(Program.Kind.ROUTED, run -> define(dispatch, run)))
            : statement;
    try {
      route.run(service.sql(), routed, spaces, Objects.requireNonNull(job.parameters()));
      return true;
    } catch (BoxException refusal) {
      if (!Remote.isOtherSchema(refusal) || System.nanoTime() - startNanos > PATIENCE.toNanos()) {
        throw refusal;
      }
      LockSupport.parkNanos(PAUSE_NANOS);
      return false;
    }
  }

  /// For a statement that does not compile: returns whether to try again, since its table may have
  /// just been made through another node.
  boolean tryCatchUp() {
    if (hasCaughtUp || !store.isFollower()) {
      return false;
    }
    catchUp();
    return true;
  }

  private void define(Dispatch dispatch, Execution execution) {
    dispatch.runOn(Shard.HOME, execution);
    catchUp();
  }

  private void catchUp() {
    hasCaughtUp = true;
    Journal journal = store.journal();
    if (journal != null && store.isFollower()) {
      var current = new CompletableFuture<Boolean>();
      journal.whenCurrent(current::complete);
      current.completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join();
    }
  }
}
