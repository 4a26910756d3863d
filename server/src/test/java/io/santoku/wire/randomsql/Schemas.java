package io.santoku.wire.randomsql;

import static io.santoku.wire.randomsql.Choices.list;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;

/// Makes the tables, indexes, triggers and views of one script.
final class Schemas {
  /// Where triggers leave their marks. The order of those is open, so their ids are never read.
  static final String LOG = "log";

  private final Choices choices;
  private final Queries queries;
  private final List<Table> tables = new ArrayList<>();
  private final List<Relation> relations = new ArrayList<>();
  private final List<String> creations = new ArrayList<>();
  private final List<String> drops = new ArrayList<>();

  Schemas(Choices choices, Queries queries) {
    this.choices = choices;
    this.queries = queries;
    create("TABLE", LOG, "(id INTEGER PRIMARY KEY AUTOINCREMENT, event STRING, n INTEGER)");
    for (int left = choices.between(2, 4); left > 0; left--) {
      addTable("t" + tables.size());
    }
    for (int left = choices.between(0, 2); left > 0; left--) {
      Relation query = queries.query(scope(2));
      String name = choices.newName("view");
      create("VIEW", name, "AS " + query.text());
      relations.add(new Relation(name, query.columns(), query.weight()));
    }
  }

  List<Table> tables() {
    return tables;
  }

  /// Whether it has a trigger, or is at either end of a foreign key.
  boolean hasSideEffects(Table table) {
    String mark = ".*( ON %1$s FOR |REFERENCES %1$s).*".formatted(table.name());
    return table.columns().contains(Table.PARENT)
        || creations.stream().anyMatch(creation -> creation.matches(mark));
  }

  List<String> creations() {
    return creations;
  }

  List<String> drops() {
    return drops.reversed();
  }

  Scope scope(int budget) {
    return new Scope(List.of(), List.copyOf(relations), budget);
  }

  private void addTable(String name) {
    var columns = new LinkedHashSet<>(List.of(Table.ID));
    for (int left = choices.between(3, 7); left > 0; left--) {
      Kind kind = choices.kind();
      columns.add(
          choices.oneIn(12)
              ? Table.UNSIGNED
              : new Expression(kind.prefix + choices.between(1, 2), kind));
    }
    List<Expression> key =
        choices.oneIn(4) ? List.of(List.copyOf(columns).get(1), Table.ID) : List.of(Table.ID);
    var keyColumns = new HashSet<>(key);
    var parts = new ArrayList<String>();
    columns.forEach(column -> parts.add(declare(column)));
    List<Table> parents = tables.stream().filter(Table::hasSimpleKey).toList();
    if (!parents.isEmpty() && choices.oneIn(2)) {
      parts.add(
          "parent INTEGER REFERENCES %s(id) ON DELETE %s ON UPDATE %s"
              .formatted(choices.from(parents).name(), action(), action()));
      columns.add(Table.PARENT);
      keyColumns.add(Table.PARENT);
    }
    var table = new Table(name, List.copyOf(columns), keyColumns, key.size() == 1);
    parts.add("PRIMARY KEY (" + list(key) + ")");
    if (choices.oneIn(3)) {
      Scope row = Scope.of(table.columns());
      String condition = queries.terms().condition(row, 1);
      // In Tarantool a check with `IN` stops working when the schema changes.
      if (!choices.sparesTarantool() || !condition.contains("IN (")) {
        parts.add("CHECK (id %% 4 > 0 OR %s)".formatted(condition));
      }
    }
    create("TABLE", name, "(" + list(parts) + ")");
    addIndexes(table);
    choices.several(0, choices.between(0, 3), () -> trigger(table)).forEach(creations::add);
    tables.add(table);
    relations.add(table.relation());
  }

  private String declare(Expression column) {
    if (column.equals(Table.UNSIGNED)) {
      return "u UNSIGNED";
    }
    String fallback = " DEFAULT " + Choices.literal(choices.from(column.kind().values));
    return column
        + " "
        + column.kind().declaration
        + choices.sometimes(8, " NOT NULL")
        + choices.sometimes(4, fallback);
  }

  private String action() {
    return choices.oneOf("CASCADE", "CASCADE", "SET NULL", "RESTRICT", "NO ACTION");
  }

  private void addIndexes(Table table) {
    for (int left = choices.between(1, 4); left > 0; left--) {
      List<Expression> parts = choices.some(table.columns(), 3);
      boolean isUnique = parts.size() > 1 && choices.oneIn(3);
      if (isUnique) {
        table.keyColumns().addAll(parts);
      }
      List<String> keys = parts.stream().map(part -> part + choices.sometimes(8, " DESC")).toList();
      creations.add(
          "CREATE %sINDEX %s ON %s (%s)"
              .formatted(
                  isUnique ? "UNIQUE " : "", choices.newName("index"), table.name(), list(keys)));
    }
  }

  /// One that refuses a row comes after it, so that which of two triggers is first is no matter.
  private String trigger(Table table) {
    String name = choices.newName("trigger");
    String event = choices.oneOf("INSERT", "UPDATE", "DELETE");
    var columns = new ArrayList<Expression>();
    if (!event.equals("INSERT")) {
      columns.addAll(table.relation().columnsOf("old"));
    }
    if (!event.equals("DELETE")) {
      columns.addAll(table.relation().columnsOf("new"));
    }
    Scope row = Scope.of(columns);
    String condition = queries.terms().condition(row, 1);
    String head =
        "CREATE TRIGGER %s %%s %s ON %s FOR EACH ROW ".formatted(name, event, table.name());
    if (choices.oneIn(5)) {
      return head.formatted("AFTER")
          + "WHEN %s %% 5 = 1 AND %s BEGIN SELECT RAISE(ABORT, 'refused'); END"
              .formatted(columns.getFirst(), condition);
    }
    return head.formatted(choices.oneOf("BEFORE", "AFTER"))
        + choices.sometimes(2, "WHEN " + condition)
        + " BEGIN INSERT INTO %s VALUES (NULL, '%s', %s); END"
            .formatted(LOG, name, queries.terms().of(Kind.INTEGER, row, 1));
  }

  private void create(String what, String name, String body) {
    creations.add("CREATE %s %s %s".formatted(what, name, body));
    drops.add("DROP %s %s".formatted(what, name));
  }
}
