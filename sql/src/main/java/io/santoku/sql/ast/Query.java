package io.santoku.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One or more [Select]s joined from left to right, with an operator fewer than there are of them.
public record Query(
    List<Common> with,
    List<Select> selects,
    List<SetOperator> operators,
    List<Ordering> orderBy,
    @Nullable Term limit,
    @Nullable Term offset,
    Position position)
    implements Statement {
  public enum SetOperator {
    UNION,
    UNION_ALL,
    INTERSECT,
    EXCEPT
  }

  /// A table that `WITH` defines. It may refer to itself, with or without `RECURSIVE`.
  ///
  /// @param columns empty unless it names them
  public record Common(String name, List<String> columns, Query query) {}

  public record Ordering(Term term, boolean isDescending) {}
}
