package io.santoku.wire.randomsql;

import static io.santoku.wire.randomsql.Choices.list;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Makes queries and subqueries.
final class Queries {
  /// What follows `FROM`, up to the end of `WHERE`.
  ///
  /// @param columns those of its own tables
  private record Rows(String text, List<Expression> columns, Scope scope, int weight) {}

  private final Choices choices;
  private final Terms terms;

  Queries(Choices choices) {
    this.choices = choices;
    this.terms = new Terms(choices, this);
  }

  Terms terms() {
    return terms;
  }

  SqlStatement statement(Scope schema) {
    Scope scope = schema;
    String with = "";
    if (choices.oneIn(6)) {
      Relation body = choices.oneIn(2) ? recursive(scope) : query(scope.uncorrelated(2));
      with = "WITH RECURSIVE w(%s) AS (%s) ".formatted(list(body.columns()), body.text());
      scope = scope.withRelation(new Relation("w", body.columns(), body.weight()));
    }
    Relation query = query(scope);
    int width = query.columns().size();
    int ordered = choices.between(0, width);
    String order =
        ordered == width && choices.oneIn(2)
            ? limited(width)
            : orderBy(ordered, () -> choices.sometimes(3, " DESC"));
    return choices.finish(with + query.text() + order, kindsOf(query.columns()), ordered);
  }

  /// A `SELECT`, or a few of them combined, whose columns are named.
  Relation query(Scope scope) {
    Relation first = choices.oneIn(4) ? grouped(scope) : plain(scope);
    List<Kind> kinds = kindsOf(first.columns());
    if (!choices.oneIn(6) || kinds.contains(Kind.CASELESS)) {
      return first;
    }
    var text = new StringBuilder(first.text());
    int weight = first.weight();
    for (int more = choices.between(1, 2); more > 0; more--) {
      Rows rows = rows(scope);
      List<String> columns = kinds.stream().map(kind -> terms.of(kind, rows.scope(), 1)).toList();
      text.append(choices.oneOf(" UNION", " UNION ALL", " INTERSECT", " EXCEPT"));
      text.append(" SELECT %s FROM %s".formatted(list(columns), rows.text()));
      weight = Math.max(weight, rows.weight());
    }
    return new Relation(text.toString(), first.columns(), weight);
  }

  /// For `IN` and `EXISTS`.
  String column(Kind kind, Scope outer) {
    Rows rows = rows(outer);
    return "SELECT %s FROM %s".formatted(terms.simple(kind, Scope.of(rows.columns())), rows.text());
  }

  /// Gives at most one row.
  String value(Kind kind, Scope outer) {
    Rows rows = rows(outer);
    Expression aggregate = terms.aggregate(rows.columns());
    if (aggregate.kind() == kind) {
      return "SELECT %s FROM %s".formatted(aggregate, rows.text());
    }
    return "SELECT %s FROM %s ORDER BY 1%s LIMIT 1"
        .formatted(
            terms.simple(kind, Scope.of(rows.columns())),
            rows.text(),
            choices.sometimes(2, " DESC"));
  }

  private Relation plain(Scope outer) {
    Rows rows = rows(outer);
    return select(choices.several(1, 4, () -> terms.any(rows.scope())), rows, "");
  }

  private Relation grouped(Scope outer) {
    Rows rows = rows(outer);
    var available = new ArrayList<>(choices.several(1, 3, () -> terms.aggregate(rows.columns())));
    List<Expression> keys = choices.some(rows.columns(), 2);
    if (choices.oneIn(3) || !mayKeep(keys)) {
      return select(available, rows, "");
    }
    available.addAll(0, keys);
    String having = choices.sometimes(3, " HAVING " + terms.condition(Scope.of(available), 1));
    List<Expression> results = choices.oneIn(2) ? available : choices.some(available, 4);
    return select(results, rows, " GROUP BY " + list(keys) + having);
  }

  private Relation select(List<Expression> results, Rows rows, String tail) {
    var columns = new ArrayList<Expression>();
    var items = new ArrayList<String>();
    for (Expression result : results) {
      columns.add(new Expression(result.kind().prefix + (columns.size() + 1), result.kind()));
      items.add(result + " AS " + columns.getLast());
    }
    String text =
        "SELECT %s%s FROM %s%s"
            .formatted(
                mayKeep(rows.columns()) ? choices.sometimes(4, "DISTINCT ") : "",
                list(items),
                rows.text(),
                tail);
    return new Relation(text, columns, rows.weight());
  }

  /// Tarantool garbles blobs in `GROUP BY`, in `DISTINCT` and under a subquery's `LIMIT`.
  private boolean mayKeep(List<Expression> columns) {
    return !choices.sparesTarantool()
        || Collections.disjoint(kindsOf(columns), List.of(Kind.BINARY, Kind.SCALAR));
  }

  /// Counts up, or follows a column from row to row for a few steps.
  private Relation recursive(Scope scope) {
    Relation table = scope.relations().getFirst();
    Scope row = Scope.of(table.columnsOf("e"));
    String union = choices.oneOf("UNION", "UNION ALL");
    String text =
        choices.oneIn(2)
            ? "SELECT 0, %s %s SELECT (i1 + 1) %% 9, i2 - i1 FROM w WHERE i1 < %d"
                .formatted(choices.from(Kind.INTEGER.values), union, choices.between(0, 7))
            : "SELECT e.id, 0 FROM %1$s AS e WHERE %2$s %3$s SELECT %4$s, w.i2 + 1 FROM w JOIN %1$s AS e ON e.id = w.i1 WHERE w.i2 < 3"
                .formatted(
                    table.text(), terms.condition(row, 0), union, terms.of(Kind.INTEGER, row, 1));
    return new Relation(
        text, List.of(new Expression("i1", Kind.INTEGER), new Expression("i2", Kind.INTEGER)), 1);
  }

  private Rows rows(Scope outer) {
    Relation first = source(outer, outer.budget());
    String alias = choices.newName("a");
    var text = new StringBuilder(first.text() + " AS " + alias);
    var columns = new ArrayList<>(first.columnsOf(alias));
    var conditions = new ArrayList<String>();
    int weight = first.weight();
    while (weight < Math.min(outer.budget(), 3) && choices.oneIn(weight + 1)) {
      Relation next = source(outer, outer.budget() - weight);
      alias = choices.newName("a");
      String source = next.text() + " AS " + alias;
      String link = terms.link(next.columnsOf(alias), columns);
      List<Expression> common = next.columns().stream().filter(first.columns()::contains).toList();
      boolean mayBeNatural =
          columns.size() == first.columns().size()
              && common.stream().noneMatch(column -> column.kind() == Kind.SCALAR);
      columns.addAll(next.columnsOf(alias));
      weight += next.weight();
      String join = choices.oneOf(" JOIN ", " LEFT JOIN ");
      if (mayBeNatural && !common.isEmpty() && choices.oneIn(4)) {
        text.append(
            choices.oneIn(2)
                ? " NATURAL" + join + source
                : join + source + " USING (" + choices.from(common) + ")");
      } else if (choices.oneIn(4)) {
        text.append(choices.oneOf(", ", " CROSS JOIN ")).append(source);
        conditions.add(link);
      } else {
        String more = choices.sometimes(3, " AND " + terms.condition(Scope.of(columns), 1));
        text.append(join).append(source).append(" ON ").append(link).append(more);
      }
    }
    if (!outer.columns().isEmpty() && !choices.oneIn(3)) {
      conditions.add(terms.link(columns, outer.columns()));
    }
    Scope scope = outer.with(columns, weight);
    conditions.addAll(
        choices.several(
            0, conditions.isEmpty() ? 2 : 1, () -> terms.condition(scope, choices.between(0, 2))));
    String where = conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    return new Rows(text + where, columns, scope, weight);
  }

  private Relation source(Scope scope, int budget) {
    if (budget > 1 && choices.oneIn(8)) {
      Relation query = query(scope.uncorrelated(budget - 1));
      String limit =
          mayKeep(query.columns()) ? choices.sometimes(4, limited(query.columns().size())) : "";
      return new Relation("(" + query.text() + limit + ")", query.columns(), query.weight());
    }
    return choices.from(
        scope.relations().stream().filter(relation -> relation.weight() <= budget).toList());
  }

  /// Tarantool refuses a `LIMIT` after keys that go different ways.
  private String limited(int width) {
    String direction = choices.sometimes(3, " DESC");
    return orderBy(width, () -> direction)
        + " LIMIT "
        + choices.constant((long) choices.between(0, 6))
        + choices.sometimes(3, " OFFSET " + choices.between(0, 3));
  }

  private static String orderBy(int columns, Supplier<String> direction) {
    List<String> keys =
        IntStream.rangeClosed(1, columns).mapToObj(column -> column + direction.get()).toList();
    return keys.isEmpty() ? "" : " ORDER BY " + list(keys);
  }

  private static List<Kind> kindsOf(List<Expression> columns) {
    return columns.stream().map(Expression::kind).toList();
  }
}
