package io.santoku.sql.control;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Control;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Program;
import io.santoku.sql.runtime.Route;
import io.santoku.sql.runtime.SessionSetting;
import java.util.List;

/// Compiles the statements that only a [Route] can carry out.
public final class Controls {
  private Controls() {}

  public static Program compile(Control statement) {
    return new Program(
        Program.Kind.CONTROL,
        List.of(),
        List.of(),
        List.of(),
        execution -> run(statement, execution));
  }

  private static void run(Control statement, Execution execution) {
    Route route = execution.route();
    if (statement instanceof Control.SetSession change) {
      route.session().set(SessionSetting.named(change.setting()), change.value());
      execution.countChanges(1);
    } else if (statement instanceof Control.Begin == route.isInTransaction()) {
      throw outOfPlace(statement);
    } else {
      route.control(statement);
    }
  }

  private static BoxException outOfPlace(Control statement) {
    return switch (statement) {
      case Control.Begin _ -> ErrorCode.ACTIVE_TRANSACTION.with();
      case Control.Commit _ ->
          ErrorCode.SQL_EXECUTE.with("cannot commit - no transaction is active");
      case Control.Rollback _ ->
          ErrorCode.SQL_EXECUTE.with("cannot rollback - no transaction is active");
      default -> ErrorCode.NO_TRANSACTION.with();
    };
  }
}
