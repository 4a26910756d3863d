package io.santoku.redis.sql;

import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.sql.Prepared;
import io.santoku.sql.ast.Control;
import io.santoku.sql.control.InnerTransaction;
import io.santoku.sql.run.Need;
import io.santoku.sql.run.Parameters;
import io.santoku.sql.run.Refusals;
import io.santoku.sql.run.Results;
import io.santoku.sql.run.ResultsRoute;
import io.santoku.sql.run.SqlService;
import io.santoku.sql.run.StatementText;
import io.santoku.sql.run.WriteAdmission;
import io.santoku.sql.runtime.Program;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs statements inside `EXEC` or a script, where a SQL transaction may span several of them.
///
/// A script sees each error and decides. The commands of `EXEC` were sent blind, so there an error
/// fails the whole SQL transaction: the rest of it is refused, and `COMMIT` rolls it back.
final class NestedStatements {
  private final Call call;
  private @Nullable InnerTransaction open;
  private boolean hasFailed;

  NestedStatements(Call call) {
    this.call = call;
  }

  void run(SqlService service, byte[] text, Parameters parameters, Results results) {
    Spaces spaces = call.local(SpaceGate.class, SpaceGate::new).enter();
    var route = new NestedRoute(results, spaces);
    try {
      Prepared statement = service.sql().prepare(StatementText.decode(text));
      admit(statement, service);
      route.running = statement;
      route.run(service.sql(), statement, spaces, parameters);
      if (route.requested != null) {
        carryOut(route.requested, spaces);
      }
    } catch (RuntimeException | StackOverflowError failure) {
      hasFailed = open != null && !call.dynamic().isInScript();
      if (route.isAborted && !hasFailed) {
        rollBackIfOpen();
      }
      throw failure instanceof ErrorReply refusal ? refusal : Refusals.of(failure);
    }
  }

  private void admit(Prepared statement, SqlService service) {
    if (hasFailed && statement.program().kind() != Program.Kind.CONTROL) {
      throw ErrorCode.SQL_EXECUTE.with("an earlier statement of the transaction has failed");
    } else if (service.isHome() && Need.writes(statement)) {
      throw ErrorCode.SQL_EXECUTE.with(
          "a cluster cannot change its schema inside MULTI or a script; send the statement by itself");
    } else if (Need.of(statement, service.catalog()) == Need.LUA) {
      throw Need.noLuaHere();
    } else if (Need.writes(statement)) {
      call.dynamic().admitNestedWrite(statement.mayGrow());
    }
  }

  private void carryOut(Control control, Spaces spaces) {
    InnerTransaction transaction = open;
    if (transaction == null) {
      open = new InnerTransaction(call.transaction());
      call.dynamic().beforeEnd(this::rollBackIfOpen);
      return;
    }
    switch (control) {
      case Control.Savepoint(String name) -> transaction.setSavepoint(name);
      case Control.Release(String name) -> transaction.release(name);
      case Control.RollbackTo(String name) -> transaction.rollBackTo(name);
      case Control.Commit _ when hasFailed -> {
        rollBackIfOpen();
        throw ErrorCode.SQL_EXECUTE.with(
            "a statement of the transaction has failed, so it has been rolled back");
      }
      case Control.Commit _ -> {
        open = null;
        transaction.commit(spaces);
      }
      default -> rollBackIfOpen();
    }
  }

  /// Returns whether it was.
  private boolean rollBackIfOpen() {
    InnerTransaction transaction = open;
    open = null;
    hasFailed = false;
    if (transaction != null) {
      transaction.rollBack();
    }
    return transaction != null;
  }

  /// What it is asked to do with the transaction is done once the statement has ended.
  private final class NestedRoute extends ResultsRoute {
    private final Spaces spaces;
    private @Nullable Prepared running;
    private @Nullable Control requested;
    private boolean isAborted;

    NestedRoute(Results results, Spaces spaces) {
      super(call.client().sqlSession(), results);
      this.spaces = spaces;
    }

    @Override
    public void onProgress() {
      call.server().host().sql().checkRunning();
      if (call.dynamic().isInScript() && call.server().scriptWatch().isKilled()) {
        throw new ErrorReply("ERR The script has been killed");
      }
      WriteAdmission.checkRoom(Objects.requireNonNull(running), call.transaction());
    }

    @Override
    public boolean seesOneShard() {
      return call.dynamic().isInScript();
    }

    @Override
    public boolean isInTransaction() {
      return open != null;
    }

    @Override
    public void control(Control statement) {
      requested = statement;
    }

    @Override
    public void abortTransaction() {
      isAborted = true;
    }

    @Override
    public boolean tryDeferToCommit(Consumer<Spaces> check) {
      if (open != null) {
        open.deferred().add(check, spaces);
      }
      return open != null;
    }
  }
}
