package io.santoku.sql.ast;

import io.santoku.engine.space.ForeignKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A constraint of a table. One that is written with a column names that column.
public sealed interface Constraint {
  @Nullable String name();

  /// `PRIMARY KEY` or `UNIQUE`.
  record Key(@Nullable String name, boolean isPrimary, List<Term> parts) implements Constraint {}

  record Check(@Nullable String name, String text) implements Constraint {}

  /// A foreign key.
  ///
  /// @param parentColumns empty for the parent's primary key
  /// @param match in lower case
  record Reference(
      @Nullable String name,
      List<String> columns,
      String parent,
      List<String> parentColumns,
      String match,
      ForeignKey.Action onDelete,
      ForeignKey.Action onUpdate,
      boolean isDeferred)
      implements Constraint {}
}
