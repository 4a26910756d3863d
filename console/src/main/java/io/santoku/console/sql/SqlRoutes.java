package io.santoku.console.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Call;
import io.santoku.console.api.Route;
import io.santoku.redis.client.SpaceDefinition;
import io.santoku.redis.client.SpaceDefinition.SpaceSummary;
import io.santoku.redis.client.SqlStatement;
import io.santoku.redis.client.StatementSplitter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Spaces, their indexes, and SQL.
public final class SqlRoutes {
  record SpaceList(List<SpaceSummary> spaces) {}

  record SpaceName(String name) {}

  record SqlScript(
      String text,
      @Nullable List<Bytes> parameters,
      @Nullable Integer maxRows,
      @Nullable Boolean askFirst) {}

  /// @param unconfirmed the destructive statements, if they have kept all from running
  /// @param notRun how many statements came after one that failed
  record SqlOutcome(List<SqlResult> results, int notRun, List<String> unconfirmed) {}

  private static final int MAX_STATEMENTS = 1000;
  private static final int DEFAULT_ROWS = 1000;
  private static final int MAX_ROWS = 10_000;

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.get(
              "/api/spaces",
              "The spaces, tables and views that the user may see. It takes `SQL`.",
              SpaceList.class,
              call -> new SpaceList(new Spaces(call.data()).list())),
          Route.post(
              "/api/spaces/definition",
              "A space's fields and indexes. It takes `SQL`.",
              SpaceName.class,
              SpaceDefinition.class,
              (call, space) -> new Spaces(call.data()).define(space.name())),
          Route.post(
              "/api/spaces/sample",
              "A space's first 50 rows, and their count unless it is a view. It takes `SQL`, and"
                  + " for a space without a format also `EVAL_RO`, which a cluster refuses.",
              SpaceName.class,
              Spaces.SpaceSample.class,
              (call, space) -> new Spaces(call.data()).sample(space.name())),
          Route.post(
              "/api/sql",
              "Runs up to 1,000 statements until one fails, or one with `parameters`; it takes"
                  + " `SQL`, and for a transaction `MULTI` and `EXEC`. A query is cut at `maxRows`"
                  + " (1,000, at most 10,000), and all together at 50,000 values. With `askFirst`"
                  + " nothing runs if any statement is destructive, and `unconfirmed` has those.",
              SqlScript.class,
              SqlOutcome.class,
              SqlRoutes::run));

  private SqlRoutes() {}

  private static SqlOutcome run(Call call, SqlScript script) {
    call.prepareToParse(script.text());
    List<SqlStatement> statements = StatementSplitter.split(script.text());
    List<Bytes> parameters = Objects.requireNonNullElse(script.parameters(), List.of());
    int maxRows = Objects.requireNonNullElse(script.maxRows(), DEFAULT_ROWS);
    if (statements.isEmpty()) {
      throw ApiError.badRequest("There is no statement");
    } else if (!UTF_8.newEncoder().canEncode(script.text())) {
      throw ApiError.badRequest("The text is not Unicode");
    } else if (statements.size() > MAX_STATEMENTS) {
      throw ApiError.badRequest("There are more than " + MAX_STATEMENTS + " statements");
    } else if (statements.size() > 1 && !parameters.isEmpty()) {
      throw ApiError.badRequest("Parameters go with a single statement");
    } else if (maxRows < 1 || maxRows > MAX_ROWS) {
      throw ApiError.badRequest("maxRows must be from 1 to " + MAX_ROWS);
    }
    List<String> destructive =
        statements.stream().filter(SqlStatement::isDestructive).map(SqlStatement::text).toList();
    if (Boolean.TRUE.equals(script.askFirst()) && !destructive.isEmpty()) {
      return new SqlOutcome(List.of(), 0, destructive);
    }
    return new SqlRun(call.data(), parameters, maxRows).runAll(statements);
  }
}
