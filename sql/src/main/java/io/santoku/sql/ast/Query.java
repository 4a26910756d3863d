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
    EXCEPT;

    /// As it is written.
    public String label() {
      return name().replace('_', ' ');
    }
  }

  /// A table that `WITH` defines. It may refer to itself, with or without `RECURSIVE`.
  ///
  /// @param columns empty unless it names them
  public record Common(String name, List<String> columns, Query query) {}

  public record Ordering(Term term, boolean isDescending) {}

  /// `SELECT * FROM` some tables.
  public static Query everythingOf(List<Source> from, Position position) {
    var block =
        new Select.Block(false, List.of(new Select.Wildcard(null)), from, null, List.of(), null);
    return new Query(List.of(), List.of(block), List.of(), List.of(), null, null, position);
  }
}
