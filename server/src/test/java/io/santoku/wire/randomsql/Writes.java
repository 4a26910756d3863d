package io.santoku.wire.randomsql;

import static io.santoku.wire.randomsql.Choices.list;

import java.util.List;

/// Makes `INSERT`, `REPLACE`, `UPDATE` and `DELETE`. Many break a constraint.
final class Writes {
  private static final int MAX_ID = 15;

  private final Choices choices;
  private final Terms terms;
  private final Schemas schema;

  Writes(Choices choices, Terms terms, Schemas schema) {
    this.choices = choices;
    this.terms = terms;
    this.schema = schema;
  }

  String any(Table table) {
    return switch (choices.between(0, 9)) {
      case 0, 1, 2 -> insert(table, 3);
      case 3 -> copy(table);
      case 4, 5 -> updateMany(table);
      case 6, 7 -> updateOne(table);
      case 8 -> "DELETE FROM %s WHERE id = %s".formatted(table.name(), id());
      default ->
          "DELETE FROM %s WHERE %s AND %s"
              .formatted(table.name(), condition(table), condition(table));
    };
  }

  String insert(Table table, int maxRows) {
    List<Expression> columns =
        table.columns().stream()
            .filter(column -> column.equals(Table.ID) || !choices.oneIn(8))
            .toList();
    boolean replaces = choices.oneIn(6);
    // Where there are triggers, Tarantool reorders the rows, and so which of two is replaced.
    int rowLimit =
        replaces && choices.sparesTarantool() && schema.hasSideEffects(table) ? 1 : maxRows;
    List<String> rows =
        choices.several(1, rowLimit, () -> "(" + values(columns, Scope.EMPTY) + ")");
    String verb = replaces ? "REPLACE " : "INSERT " + onConflict(table, "IGNORE", "FAIL");
    return "%sINTO %s (%s) VALUES %s".formatted(verb, table.name(), list(columns), list(rows));
  }

  private String copy(Table table) {
    Table source = choices.from(schema.tables());
    Scope row = Scope.of(source.relation().columnsOf("a"));
    return "INSERT %sINTO %s SELECT %s FROM %s AS a WHERE %s ORDER BY %s LIMIT 3"
        .formatted(
            // Tarantool forgets the order of rows that a table copies from itself.
            choices.sparesTarantool() && source.equals(table) ? "" : onConflict(table, "IGNORE"),
            table.name(),
            values(table.columns(), row),
            source.relation().text(),
            terms.condition(row, 1),
            list(row.columns()));
  }

  /// It leaves keys alone, since whether rows collide on the way would depend on their order.
  private String updateMany(Table table) {
    List<Expression> free =
        table.columns().stream().filter(column -> !table.keyColumns().contains(column)).toList();
    return free.isEmpty() ? updateOne(table) : update("", table, free, condition(table));
  }

  private String updateOne(Table table) {
    if (!table.hasSimpleKey()) {
      return insert(table, 1);
    }
    // Tarantool miscounts the rows of an `UPDATE OR IGNORE`.
    String action = choices.sparesTarantool() ? "REPLACE" : choices.oneOf("IGNORE", "REPLACE");
    return update(onConflict(table, action), table, table.columns(), "id = " + id());
  }

  /// The new values may come from earlier tables, which no foreign key carries the change to.
  private String update(
      String onConflict, Table table, List<Expression> columns, String condition) {
    List<Relation> earlier =
        schema.tables().stream()
            .takeWhile(other -> !other.equals(table))
            .map(Table::relation)
            .toList();
    var scope =
        new Scope(table.relation().columnsOf(table.name()), earlier, earlier.isEmpty() ? 0 : 1);
    List<String> assignments =
        choices.some(columns, 2).stream()
            .map(column -> column + " = " + value(column, scope))
            .toList();
    return "UPDATE %s%s SET %s WHERE %s"
        .formatted(onConflict, table.name(), list(assignments), condition);
  }

  /// In Tarantool, a row that is ignored still fires triggers and breaks foreign keys, `OR FAIL`
  /// keeps nothing if a trigger might abort, and `UPDATE OR REPLACE` deletes the row's own
  /// children.
  private String onConflict(Table table, String... actions) {
    boolean isSpared = choices.sparesTarantool() && schema.hasSideEffects(table);
    return isSpared ? "" : choices.sometimes(2, "OR " + choices.oneOf(actions) + " ");
  }

  private String condition(Table table) {
    return terms.condition(schema.scope(2).with(table.relation().columnsOf(table.name()), 0), 1);
  }

  private String values(List<Expression> columns, Scope scope) {
    return list(columns.stream().map(column -> value(column, scope)).toList());
  }

  /// Values stay small, however often they are computed from each other.
  private String value(Expression column, Scope scope) {
    if (column.equals(Table.ID) || column.equals(Table.PARENT)) {
      return column.equals(Table.PARENT) && choices.oneIn(3) ? "NULL" : id();
    } else if (column.equals(Table.UNSIGNED)) {
      return "ABS(%s) %% 10".formatted(terms.simple(Kind.INTEGER, scope));
    } else if (scope.columns().isEmpty() || choices.oneIn(2)) {
      return scope.columns().isEmpty()
          ? choices.constantOf(column.kind())
          : terms.simple(column.kind(), scope);
    }
    return switch (column.kind()) {
      case INTEGER -> choices.remainder(terms.of(Kind.INTEGER, scope, 2), 10);
      case DOUBLE -> "ROUND(%s * 4) %% 20 / 4".formatted(terms.of(Kind.DOUBLE, scope, 1));
      case STRING -> "SUBSTR(%s, 1, 3)".formatted(terms.of(Kind.STRING, scope, 2));
      case BOOLEAN -> terms.condition(scope, 1);
      default -> terms.simple(column.kind(), scope);
    };
  }

  private String id() {
    return choices.constant((long) choices.between(0, MAX_ID));
  }
}
