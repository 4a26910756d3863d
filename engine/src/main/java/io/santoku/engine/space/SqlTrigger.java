package io.santoku.engine.space;

/// A row of `_trigger`.
///
/// @param sql the whole `CREATE TRIGGER` statement
public record SqlTrigger(String name, String sql) {
  static SqlTrigger of(Row row) {
    return new SqlTrigger(row.text(0), String.valueOf(row.map(2).get("sql")));
  }
}
