package io.santoku.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that changes or describes the schema.
public sealed interface Definition extends Statement {
  /// @param columns those of `UPDATE OF`, or none
  /// @param body queries and changes
  record CreateTrigger(
      String name,
      boolean ifNotExists,
      Timing timing,
      Event event,
      List<String> columns,
      String table,
      @Nullable Term when,
      List<Statement> body)
      implements Definition {
    public enum Timing {
      BEFORE,
      AFTER,
      INSTEAD_OF
    }

    public enum Event {
      INSERT,
      UPDATE,
      DELETE
    }
  }

  /// @param columns empty unless it names them
  record CreateView(String name, boolean ifNotExists, List<String> columns, Query query)
      implements Definition {}
}
