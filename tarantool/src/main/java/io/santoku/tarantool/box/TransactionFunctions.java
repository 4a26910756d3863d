package io.santoku.tarantool.box;

import io.santoku.engine.space.Spaces;
import io.santoku.tarantool.app.Environment;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The host functions under `box.begin` and its kin.
final class TransactionFunctions {
  private final Environment environment;
  private @Nullable Statements statements;

  TransactionFunctions(Environment environment) {
    this.environment = environment;
    // Only a fiber that was stopped leaves any unfinished.
    environment.beforeCommit(() -> finish(false));
  }

  void addTo(Map<String, Consumer<Call>> functions) {
    functions.put(
        "start", _ -> statements = new Statements(environment.spaces(), environment.transaction()));
    functions.put("mark", call -> call.give(started().mark()));
    functions.put("undo", call -> call.give(started().undo((int) call.integer(1))));
    functions.put(
        "statement_count", call -> call.give(statements == null ? 0 : statements.count()));
    functions.put("statement", this::statement);
    functions.put("has_changes", call -> call.give(statements != null && statements.hasChanges()));
    functions.put(
        "count_command",
        _ -> {
          if (statements != null) {
            statements.countCommand();
          }
        });
    functions.put("check_deferred", _ -> started().checkDeferred());
    functions.put("finish", call -> call.give(finish(call.flag(1))));
  }

  boolean hasStarted() {
    return statements != null;
  }

  /// Keeps a check for the commit of the transaction that has started.
  void defer(Consumer<Spaces> check) {
    started().defer(check);
  }

  private void statement(Call call) {
    Statements.Statement statement = started().get((int) call.integer(1) - 1);
    call.give(statement.spaceId());
    call.give(statement.old());
    call.give(statement.replacement());
  }

  private boolean finish(boolean keeps) {
    boolean hasChanges = statements != null && statements.finish(keeps);
    statements = null;
    return hasChanges;
  }

  private Statements started() {
    return Objects.requireNonNull(statements, "no transaction has started");
  }
}
