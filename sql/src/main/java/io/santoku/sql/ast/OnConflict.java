package io.santoku.sql.ast;

/// What a statement does about a row that breaks a constraint.
public enum OnConflict {
  /// The statement names none, so the column's applies, or else [#ABORT].
  UNSPECIFIED,
  /// Fails, and undoes the statement.
  ABORT,
  /// Fails, and keeps the rows before this one.
  FAIL,
  /// Fails, and undoes the transaction.
  ROLLBACK,
  IGNORE,
  REPLACE
}
