package io.santoku.sql.ast;

/// A whole statement.
public sealed interface Statement permits Query, Change, Definition, Control, Statement.Explain {
  /// `EXPLAIN QUERY PLAN`.
  record Explain(Statement statement) implements Statement {}
}
