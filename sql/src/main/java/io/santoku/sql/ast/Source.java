package io.santoku.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One table of a `FROM` clause, and how it joins those before it.
///
/// @param using empty without that clause
public record Source(
    Table table,
    @Nullable String alias,
    Join join,
    boolean isNatural,
    @Nullable Term on,
    List<String> using) {
  public enum Join {
    /// Also a comma, and the first table.
    INNER,
    /// As [#INNER], but the planner leaves it after the tables before it.
    CROSS,
    LEFT
  }

  public sealed interface Table {}

  /// A table, a view or a common table.
  ///
  /// @param indexedBy the index that it must be read by
  public record Named(String name, @Nullable String indexedBy, boolean isNotIndexed)
      implements Table {}

  public record Derived(Query query) implements Table {}

  /// Two or more tables in parentheses.
  public record Nested(List<Source> sources) implements Table {}

  /// A table by itself, with no alias.
  public static Source of(Table table) {
    return new Source(table, null, Join.INNER, false, null, List.of());
  }
}
