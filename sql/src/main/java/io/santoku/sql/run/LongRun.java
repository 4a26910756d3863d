package io.santoku.sql.run;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.space.ReadView;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.Prepared;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// One [Job] on a SQL thread, where it may wait for locks and take as long as the limits allow.
///
/// Each try compiles the statement and takes what that [needs][Need]. If the schema has changed or
/// a pause has begun by then, it tries again.
final class LongRun {
  private static final long POLL_NANOS = 1_000_000;

  /// A client that has stopped sending has most likely gone, but a shell's pipe still reads.
  private static final long GRACE_NANOS = 2_000_000_000;

  private final SqlService service;
  private final Job job;
  private final Requester requester;
  private final Transaction transaction;
  private final long startNanos = System.nanoTime();

  /// Null unless it is a client's job at a cluster's home.
  private final @Nullable Forwarding forwarding;

  private long position;

  LongRun(SqlService service, Job job, Transaction transaction) {
    this.service = service;
    this.job = job;
    this.requester = job.requester();
    this.transaction = transaction;
    this.forwarding =
        service.isHome() && job.forwarded() == null
            ? new Forwarding(service, job, transaction.store())
            : null;
  }

  Outcome run() {
    try {
      checkWanted();
      if (!service.isOpen()) {
        inTurn(() -> service.open(transaction));
      }
      try (var spaces = new Spaces(service.catalog(), transaction)) {
        while (!tryOnce(spaces)) {
          checkWanted();
        }
      }
      return new Outcome(null, position);
    } catch (RuntimeException | Error failure) {
      return new Outcome(Refusals.of(failure), position);
    }
  }

  private boolean tryOnce(Spaces spaces) {
    Prepared statement = tryCompile(spaces);
    if (statement == null) {
      return false;
    }
    if (job.parameters() == null) {
      job.results().begin(statement);
      return isCommitted(statement.schema(), spaces);
    }
    SpaceAccess access = requester.knownAccess(statement.schema());
    if (access == null) {
      inTurn(() -> requester.access(spaces));
      return false;
    }
    if (forwarding != null && Forwarding.takes(statement)) {
      spaces.setAccess(access);
      return forwarding.tryRun(statement, spaces, this::checkWanted);
    }
    boolean writes = Need.writes(statement);
    if (requester.isPaused(writes)
        || (writes && !WriteAdmission.admit(statement, access, transaction))) {
      LockSupport.parkNanos(POLL_NANOS);
      return false;
    }
    spaces.setAccess(access);
    return switch (Need.of(statement, service.catalog())) {
      case READ_LOCKS -> tryUnderReadView(statement, spaces);
      case WRITE_LOCKS -> tryUnderLocks(statement, spaces);
      case TURN -> tryInTurn(statement, spaces);
      case LUA -> runInApplication();
    };
  }

  /// An error counts only if the schema that it rests on is committed.
  private @Nullable Prepared tryCompile(Spaces spaces) {
    Schema schema = spaces.schema();
    try {
      return job.compile(service::prepareOnThread);
    } catch (BoxException refusal) {
      if ((forwarding == null || !forwarding.tryCatchUp()) && isCommitted(schema, spaces)) {
        throw refusal;
      }
      return null;
    }
  }

  /// It reads what defines tables, so that the reply also waits for that to be logged.
  private boolean isCommitted(Schema schema, Spaces spaces) {
    service.catalog().addLocks(schema, SystemSpaces.SPACE, false, transaction.locks());
    service.catalog().addLocks(schema, SystemSpaces.INDEX, false, transaction.locks());
    transaction.beginWhenFree();
    try {
      if (!service.catalog().isCurrent(schema)) {
        return false;
      }
      spaces.row(SystemSpaces.SPACE, 0, 0);
      spaces.row(SystemSpaces.INDEX, 0, 0);
      return true;
    } finally {
      commit();
    }
  }

  private boolean tryUnderReadView(Prepared statement, Spaces spaces) {
    statement.addLocks(service.catalog(), transaction.locks());
    ReadView view =
        ReadView.open(
            spaces,
            statement.schema(),
            statement.program().reads(),
            service.limits().memoryBytes() / 4);
    if (view == null) {
      return false;
    }
    try {
      execute(statement, spaces, view::letGo, false);
      return true;
    } finally {
      position = Math.max(position, view.close());
    }
  }

  private boolean tryUnderLocks(Prepared statement, Spaces spaces) {
    statement.addLocks(service.catalog(), transaction.locks());
    transaction.beginLong();
    return tryWrite(statement, spaces, Need.WRITE_LOCKS);
  }

  private boolean tryInTurn(Prepared statement, Spaces spaces) {
    transaction.beginDynamicAgainstExclusive();
    boolean hasRun;
    CompletableFuture<?> adoption;
    try {
      hasRun = tryWrite(statement, spaces, Need.TURN);
    } finally {
      adoption = service.catalog().adoptionAfter(transaction);
    }
    if (adoption != null) {
      awaitShards(adoption);
    }
    return hasRun;
  }

  /// In a cluster, a change of the schema is done once every shard has it. One may refuse it.
  private void awaitShards(CompletableFuture<?> adoption) {
    while (!adoption.isDone()) {
      if (service.isStopping()) {
        throw Dispatch.unknownOutcome("the server is shutting down");
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    if (adoption.isCompletedExceptionally()) {
      throw Refusals.of(adoption.exceptionNow());
    }
  }

  /// Ends the running transaction.
  private boolean tryWrite(Prepared statement, Spaces spaces, Need met) {
    try {
      // A pause begins under every lock, so only this second look is sure to see it.
      if (!service.catalog().isCurrent(statement.schema())
          || Need.of(statement, service.catalog()) != met
          || requester.isPaused(true)) {
        return false;
      }
      if (met == Need.TURN) {
        spaces.setAccess(requester.access(spaces));
      }
      execute(
          statement,
          spaces,
          () -> WriteAdmission.checkRoom(statement, transaction),
          met == Need.TURN);
      return true;
    } finally {
      commit();
    }
  }

  private boolean runInApplication() {
    ApplicationLane application = requester.application();
    if (application == null) {
      throw Need.noLuaHere();
    }
    Outcome outcome = application.run(spaces -> runAmongLua(application, spaces)).join();
    position = Math.max(position, outcome.position());
    if (outcome.error() != null) {
      throw outcome.error();
    }
    return true;
  }

  /// On the application's thread, while this one waits.
  private void runAmongLua(ApplicationLane application, Spaces spaces) {
    SpaceAccess fibers = spaces.access();
    try {
      spaces.setAccess(requester.access(spaces));
      Prepared statement = job.compile(service.sql()::prepare);
      Runnable check =
          () -> {
            application.checkTime();
            WriteAdmission.checkRoom(statement, spaces.transaction());
          };
      execute(statement, spaces, check, false);
    } finally {
      spaces.setAccess(fibers);
    }
  }

  private void execute(Prepared statement, Spaces spaces, Runnable nowAndThen, boolean mayPause) {
    checkWanted(); // Under the locks, which may have been long in coming.
    new ResultsRoute(requester.session(), job.results()) {
      @Override
      public void onProgress() {
        checkWanted();
        nowAndThen.run();
      }

      @Override
      public boolean tryPause() {
        if (mayPause) {
          letOthersRun();
        }
        return mayPause;
      }
    }.run(service.sql(), statement, spaces, Objects.requireNonNull(job.parameters()));
  }

  private void letOthersRun() {
    commit();
    transaction.reportMemory();
    Store store = transaction.store();
    while (((store.isBacklogged() && store.writeFailure() == null) || requester.isPaused(true))
        && !requester.hasLeft()
        && !service.isStopping()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    transaction.beginDynamicAgainstExclusive();
  }

  private void inTurn(Runnable work) {
    transaction.beginDynamicAgainstExclusive();
    try {
      work.run();
    } finally {
      commit();
    }
  }

  private void commit() {
    position = Math.max(position, transaction.commit());
  }

  private void checkWanted() {
    service.checkRunning();
    if (transaction.store().isLoading()) {
      throw ErrorCode.LOADING.with();
    }
    if (requester.hasLeft()
        || (requester.hasStoppedSending() && System.nanoTime() - startNanos > GRACE_NANOS)) {
      throw ErrorCode.SQL_EXECUTE.with("the client has closed its connection");
    }
  }
}
