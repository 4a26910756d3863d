package io.santoku.console.sql;

import io.santoku.redis.client.Answer;
import java.util.List;
import java.util.stream.IntStream;

/// @param isCut whether there are more rows than these
record SqlRows(List<String> columns, List<List<SqlValue>> values, boolean isCut) {
  /// A row that is shorter than the columns is filled with NULL.
  static SqlRows of(List<String> columns, List<Answer> rows, int maxRows) {
    List<List<SqlValue>> values =
        rows.stream().limit(maxRows).map(row -> valuesOf(row.items(), columns.size())).toList();
    return new SqlRows(columns, values, rows.size() > maxRows);
  }

  /// Of a reply to `SQL`.
  static SqlRows of(Answer reply, int maxRows) {
    List<String> columns = reply.item(0).items().stream().map(Answer::text).toList();
    return of(columns, reply.items().subList(1, reply.items().size()), maxRows);
  }

  private static List<SqlValue> valuesOf(List<Answer> row, int width) {
    return IntStream.range(0, width)
        .mapToObj(i -> SqlValue.of(i < row.size() ? row.get(i) : new Answer.Nil()))
        .toList();
  }
}
