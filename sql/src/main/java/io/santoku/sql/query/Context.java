package io.santoku.sql.query;

import io.santoku.engine.space.FieldDefinition;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Query;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where a query stands: what it can name besides its own tables.
///
/// @param outer the query or trigger around it
/// @param commons the innermost `WITH` clause
/// @param position of the statement or the innermost query
public record Context(
    Compilation compilation,
    Layout layout,
    @Nullable Scope outer,
    @Nullable CommonTables commons,
    Position position) {
  /// For a statement, or for anything else that runs in a frame of its own.
  public static Context root(Compilation compilation, boolean isTrigger) {
    return new Context(
        compilation, new Layout(isTrigger, compilation.place()), null, null, Position.START);
  }

  /// Inside a statement or a query. Errors within a view or a trigger give positions in its text.
  public Context inside(List<Query.Common> with, Position start) {
    var moved = new Context(compilation, layout, outer, commons, start);
    return with.isEmpty() ? moved : new CommonTables(with, moved).context();
  }

  /// With a row that stays the same for as long as the frame lasts, such as a trigger's `NEW`. Its
  /// fields take the next registers, and are named only with the table.
  public Context withRow(String table, List<FieldDefinition> fields) {
    var scope = new Scope(this);
    int first = take(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      OutputColumn column =
          OutputColumn.of(table, fields.get(i), false, first + i, compilation.schema());
      Bound value = column.value();
      scope.add(
          column.within(
              table,
              column.name(),
              new Bound(value.expression(), value.type(), value.collated(), Usage.CONSTANT)),
          Scope.Visibility.QUALIFIED);
    }
    return scope.inner();
  }

  /// With no column in reach, as for `LIMIT`.
  Context withoutColumns() {
    return new Context(compilation, layout, null, commons, position);
  }

  /// With nothing in reach but the schema, as for a view.
  Context isolated() {
    return new Context(compilation, layout, null, null, position);
  }

  int take(int registers) {
    return layout.take(registers, position);
  }
}
