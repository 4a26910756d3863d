package io.santoku.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that changes rows.
public sealed interface Change extends Statement {
  List<Query.Common> with();

  Position position();

  /// `REPLACE` is an insert with that [OnConflict].
  ///
  /// @param columns empty unless it names them
  /// @param rows null for `DEFAULT VALUES`
  record Insert(
      List<Query.Common> with,
      OnConflict onConflict,
      String table,
      List<String> columns,
      @Nullable Query rows,
      Position position)
      implements Change {}

  /// Several columns take a row or a subquery.
  record Assignment(List<String> columns, Term value) {}

  record Update(
      List<Query.Common> with,
      OnConflict onConflict,
      Source.Named table,
      List<Assignment> assignments,
      @Nullable Term where,
      Position position)
      implements Change {}

  record Delete(
      List<Query.Common> with, Source.Named table, @Nullable Term where, Position position)
      implements Change {}
}
