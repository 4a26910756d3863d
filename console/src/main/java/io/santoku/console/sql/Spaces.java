package io.santoku.console.sql;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Commands;
import io.santoku.redis.client.Answer;
import io.santoku.redis.client.SpaceDefinition;
import io.santoku.redis.client.SpaceDefinition.SpaceSummary;
import io.santoku.redis.client.SystemViews;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Looks at the spaces that the caller may see.
record Spaces(Commands commands) {
  /// @param rowCount null for a view, whose rows would all have to be computed
  record SpaceSample(@Nullable Long rowCount, SqlRows rows) {}

  private static final int SAMPLE_ROWS = 50;
  private static final int MAX_UNNAMED_FIELDS = 200;

  /// SQL cannot read a space that has no format.
  private static final String READ_TUPLES =
      """
      local space = box.space[ARGV[1]]
      return {space:len(), space:select({}, {limit = tonumber(ARGV[2])})}\
      """;

  List<SpaceSummary> list() {
    return views().list();
  }

  SpaceDefinition define(String name) {
    SpaceDefinition found = views().find(name);
    if (found == null) {
      throw ApiError.notFound("There is no such space, or the user may not see it");
    }
    return found;
  }

  SpaceSample sample(String name) {
    SpaceDefinition space = define(name);
    boolean isView = space.summary().viewSql() != null;
    if (!isView && space.indexes().isEmpty()) {
      return new SpaceSample(0L, new SqlRows(List.of(), List.of(), false));
    } else if (space.fields().isEmpty()) {
      return sampleTuples(name);
    }
    String from = " FROM \"" + name.replace("\"", "\"\"") + '"';
    Answer rows = commands.run("SQL", "SELECT *" + from + " LIMIT " + (SAMPLE_ROWS + 1));
    Long count =
        isView ? null : commands.run("SQL", "SELECT COUNT(*)" + from).item(1).item(0).number();
    return new SpaceSample(count, SqlRows.of(rows, SAMPLE_ROWS));
  }

  private SpaceSample sampleTuples(String name) {
    Answer reply = commands.attempt("EVAL_RO", READ_TUPLES, 0, name, SAMPLE_ROWS + 1);
    if (reply instanceof Answer.Refusal refusal) {
      throw refusal.line().contains("outside its shards")
          ? ApiError.conflict("In a cluster, only a space with a format can show its rows")
          : ApiError.of(refusal);
    }
    List<Answer> tuples = reply.item(1).items();
    int width = tuples.stream().mapToInt(tuple -> tuple.items().size()).max().orElse(0);
    List<String> columns =
        IntStream.rangeClosed(1, Math.min(width, MAX_UNNAMED_FIELDS))
            .mapToObj(number -> "field " + number)
            .toList();
    return new SpaceSample(reply.item(0).number(), SqlRows.of(columns, tuples, SAMPLE_ROWS));
  }

  private SystemViews<RuntimeException> views() {
    return new SystemViews<>(words -> commands.run((Object[]) words));
  }
}
