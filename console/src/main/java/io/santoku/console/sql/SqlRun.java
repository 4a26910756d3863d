package io.santoku.console.sql;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Commands;
import io.santoku.console.sql.SqlRoutes.SqlOutcome;
import io.santoku.redis.client.Answer;
import io.santoku.redis.client.SqlStatement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs the statements of one request, until one fails.
///
/// No transaction of the server's spans commands, so one is sent as `MULTI` and `EXEC`.
final class SqlRun {
  private static final int MAX_VALUES = 50_000;

  private final Commands commands;
  private final List<Bytes> parameters;
  private final int maxRows;
  private final List<SqlResult> results = new ArrayList<>();
  private int valuesLeft = MAX_VALUES;

  SqlRun(Commands commands, List<Bytes> parameters, int maxRows) {
    this.commands = commands;
    this.parameters = parameters;
    this.maxRows = maxRows;
  }

  SqlOutcome runAll(List<SqlStatement> statements) {
    int left = statements.size();
    for (List<SqlStatement> unit : groupTransactions(statements)) {
      left -= unit.size();
      run(unit);
      if (results.getLast().error() != null) {
        break;
      }
    }
    return new SqlOutcome(results, left, List.of());
  }

  /// Each unit is a whole transaction or a single statement.
  private static List<List<SqlStatement>> groupTransactions(List<SqlStatement> statements) {
    var units = new ArrayList<List<SqlStatement>>();
    int start = 0;
    for (int i = 0; i < statements.size(); i++) {
      if (!statements.get(start).startsTransaction() || statements.get(i).endsTransaction()) {
        units.add(statements.subList(start, i + 1));
        start = i + 1;
      }
    }
    if (start < statements.size()) {
      throw ApiError.badRequest("A transaction has no COMMIT or ROLLBACK, so nothing has run");
    }
    return units;
  }

  private void run(List<SqlStatement> unit) {
    long startNanos = System.nanoTime();
    List<Answer> replies;
    try {
      replies = unit.size() == 1 ? List.of(send(unit.getFirst())) : sendTransaction(unit);
    } catch (ApiError failure) {
      // The caller must still learn what has run before.
      addFailure(unit.getLast(), String.valueOf(failure.getMessage()), millisSince(startNanos));
      return;
    }
    double millis = millisSince(startNanos);
    for (int i = 0; i < unit.size(); i++) {
      if (replies.get(i) instanceof Answer.Refusal(String reason)) {
        String undone = unit.size() == 1 ? "" : " (so its transaction is undone)";
        addFailure(unit.get(i), reason + undone, millis);
        return;
      }
    }
    for (int i = 0; i < unit.size(); i++) {
      addSuccess(unit.get(i), replies.get(i), i == unit.size() - 1 ? millis : null);
    }
  }

  private Answer send(SqlStatement statement) {
    Answer reply = commands.attempt(commandFor(limited(statement)).toArray());
    // A query that breaks off stumbles over the added words, which its error should not mention.
    return statement.isQuery()
            && reply instanceof Answer.Refusal(String reason)
            && reason.startsWith("ERR Syntax error")
        ? commands.attempt(commandFor(statement.text()).toArray())
        : reply;
  }

  private List<Answer> sendTransaction(List<SqlStatement> statements) {
    // By itself: if it were refused in a pipeline, each statement would run alone.
    commands.run("MULTI");
    commands.runAll(statements.stream().map(each -> commandFor(limited(each))).toList());
    return commands.run("EXEC").items();
  }

  /// One row more than is wanted tells whether there are more.
  private String limited(SqlStatement statement) {
    return RowLimit.apply(statement, maxRows + 1);
  }

  private List<Object> commandFor(String text) {
    var words = new ArrayList<Object>(List.of("SQL", text));
    words.addAll(parameters);
    return words;
  }

  private void addSuccess(SqlStatement statement, Answer reply, @Nullable Double millis) {
    SqlRows rows = null;
    if (reply instanceof Answer.Sequence) {
      int width = reply.item(0).items().size();
      rows = SqlRows.of(reply, Math.min(maxRows, valuesLeft / width));
      valuesLeft -= rows.values().size() * width;
    }
    Long changed = statement.changesRows() ? Long.valueOf(reply.number()) : null;
    results.add(new SqlResult(statement.text(), millis, null, rows, changed));
  }

  private void addFailure(SqlStatement statement, String reason, double millis) {
    String error = reason.replaceFirst("^ERR ", "");
    results.add(new SqlResult(statement.text(), millis, error, null, null));
  }

  private static double millisSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e6;
  }
}
