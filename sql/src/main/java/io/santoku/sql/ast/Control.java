package io.santoku.sql.ast;

import org.jspecify.annotations.Nullable;

/// A statement about the transaction or the session.
public sealed interface Control extends Statement {
  record Begin() implements Control {}

  record Commit() implements Control {}

  record Rollback() implements Control {}

  record Savepoint(String name) implements Control {}

  record Release(String savepoint) implements Control {}

  record RollbackTo(String savepoint) implements Control {}

  record SetSession(String setting, @Nullable Object value) implements Control {}
}
