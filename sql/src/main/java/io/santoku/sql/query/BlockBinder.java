package io.santoku.sql.query;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Select;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.RowKeys;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Collated;
import io.santoku.sql.plan.Grouping;
import io.santoku.sql.plan.Join;
import io.santoku.sql.plan.Scatter;
import io.santoku.sql.plan.Selection;
import io.santoku.sql.plan.Sort;
import io.santoku.sql.plan.SortKey;
import io.santoku.sql.plan.Usage;
import io.santoku.sql.shard.Reach;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Binds one `SELECT`, and the `ORDER BY` of a query that has no other.
final class BlockBinder {
  /// Where a column is merged into another query, each use of it is evaluated anew.
  private static final int MAX_MERGED_WEIGHT = 32;

  private final Select.Block block;
  private final Context context;
  private final From from;
  private final Scope scope;
  private final Aggregation aggregation;
  private final List<OutputColumn> columns = new ArrayList<>();
  private final Map<String, Integer> numbersByAlias = new HashMap<>();
  private final Map<Term, Integer> numbersByTerm = new HashMap<>();
  private boolean isGrouped;

  BlockBinder(Context context, Select.Block block) {
    this.block = block;
    this.context = context;
    this.from = new From(context);
    this.scope = from.scope;
    this.aggregation = scope.aggregation;
  }

  BoundQuery bind(List<Query.Ordering> orderBy) {
    Runnable bindOnClauses = from.add(block.from());
    aggregation.place = Aggregation.Place.ALLOWED;
    block.outputs().forEach(this::addOutput);
    if (columns.size() > Definition.MAX_COLUMNS) {
      throw ErrorCode.SQL_PARSER_LIMIT.with(
          "The number of columns in result set", columns.size(), Definition.MAX_COLUMNS);
    }
    numbersByAlias.forEach((alias, number) -> scope.addAlias(alias, columns.get(number).value()));
    List<Bound> having =
        block.having() == null
            ? List.of()
            : List.of(new TermBinder(scope).bind(block.having(), FieldType.BOOLEAN));
    isGrouped = !block.groupBy().isEmpty() || !aggregation.aggregates().isEmpty();
    if (!having.isEmpty()
        && block.groupBy().isEmpty()
        && (!isGrouped
            || Usage.of(having).plus(Usage.of(values())).reads().overlaps(scope.own()))) {
      throw ErrorCode.SQL_EXECUTE.with(
          "HAVING argument must appear in the GROUP BY clause or be used in an aggregate function");
    }

    aggregation.place = isGrouped ? Aggregation.Place.MISPLACED : Aggregation.Place.FORBIDDEN;
    from.addWhere(block.where());
    bindOnClauses.run();
    aggregation.place = isGrouped ? Aggregation.Place.ALLOWED : Aggregation.Place.MISPLACED;
    var outputs = new ArrayList<>(values());
    List<SortKey> order = bindOrder(orderBy, outputs);
    aggregation.place = Aggregation.Place.GROUP_BY;
    return assemble(outputs, bindGroups(), having, order);
  }

  boolean isGrouped() {
    return isGrouped;
  }

  /// The column of the result that a term of a compound query's `ORDER BY` names, or -1.
  int columnFor(Term term) {
    if (term instanceof Term.Column name) {
      if (name.table() == null && numbersByAlias.containsKey(name.name())) {
        return numbersByAlias.get(name.name());
      }
      OutputColumn source = scope.find(name);
      for (int i = 0; source != null && i < columns.size(); i++) {
        if (columns.get(i).value().expression().equals(source.value().expression())) {
          return i;
        }
      }
    }
    return numbersByTerm.getOrDefault(term, -1);
  }

  private List<Bound> values() {
    return columns.stream().map(OutputColumn::value).toList();
  }

  private void addOutput(Select.Output output) {
    switch (output) {
      case Select.Wildcard wildcard -> addAll(wildcard.table());
      case Select.Single(Term term, String alias, String text) -> {
        OutputColumn plain = term instanceof Term.Column name ? scope.find(name) : null;
        String name =
            alias != null
                ? alias
                : term instanceof Term.Column column
                    ? column.name()
                    : context.compilation().nextColumnName();
        OutputColumn column =
            plain != null
                ? plain.selected(alias, text)
                : OutputColumn.computed(name, text, scope.bind(term));
        if (alias != null) {
          numbersByAlias.putIfAbsent(alias, columns.size());
        }
        numbersByTerm.putIfAbsent(term, columns.size());
        columns.add(column);
      }
    }
  }

  private void addAll(@Nullable String table) {
    int before = columns.size();
    for (Scope.Entry entry : scope.entries()) {
      OutputColumn column = entry.column();
      if (table == null
          ? entry.visibility() == Scope.Visibility.PLAIN
          : table.equals(column.table())) {
        if (column.table() != null) {
          scope.find(
              new Term.Column(column.table(), column.name())); // It throws if that is ambiguous.
        }
        columns.add(column.expanded());
      }
    }
    if (columns.size() == before) {
      throw table == null
          ? ErrorCode.SQL_SELECT_WILDCARD.with()
          : ErrorCode.NO_SUCH_SPACE.with(table);
    }
  }

  /// Terms that are not columns of the result are added to the outputs.
  private List<SortKey> bindOrder(List<Query.Ordering> orderBy, List<Bound> outputs) {
    var keys = new ArrayList<SortKey>();
    for (Query.Ordering ordering : orderBy) {
      var term = new ResultReference("ORDER", keys.size(), ordering.term());
      int number = term.number(columns.size());
      if (number < 0 && term.bare() instanceof Term.Column name && name.table() == null) {
        number = numbersByAlias.getOrDefault(name.name(), -1);
      }
      if (number < 0) {
        number = outputs.size();
        outputs.add(scope.bind(ordering.term()));
      }
      keys.add(
          new SortKey(
              number,
              term.collated(outputs.get(number), context).collation(),
              ordering.isDescending()));
    }
    return keys;
  }

  private List<Bound> bindGroups() {
    var groups = new ArrayList<Bound>();
    for (Term given : block.groupBy()) {
      var term = new ResultReference("GROUP", groups.size(), given);
      int number = term.number(columns.size());
      Bound group =
          number < 0 ? scope.bind(given) : term.collated(columns.get(number).value(), context);
      aggregation.refuseAny(group.usage(), Aggregation.Place.GROUP_BY);
      groups.add(group);
    }
    return groups;
  }

  private BoundQuery assemble(
      List<Bound> outputs, List<Bound> groups, List<Bound> having, List<SortKey> order) {
    Usage afterGrouping = Usage.of(outputs).plus(Usage.of(having));
    Usage whole = afterGrouping.plus(Usage.of(groups)).plus(aggregation.usage());
    Grouping grouping =
        isGrouped
            ? new Grouping(
                groups,
                aggregation.aggregates(),
                afterGrouping.reads().within(scope.own()),
                context.position())
            : null;
    Join.Order wanted =
        grouping != null
            ? grouping.wantedOrder()
            : Join.Order.by(
                order.stream()
                    .map(key ->
                        outputs.get(key.position()).with(new Collated(key.collation(), true)))
                    .toList(),
                i -> order.get(i).isDescending(),
                true);
    RowKeys distinctKeys =
        block.isDistinct()
            ? new RowKeys(Bound.collationsOf(outputs.subList(0, columns.size())))
            : null;
    var selection =
        new Selection(
            from.join(wanted, whole), grouping, having, outputs, distinctKeys, scope.subqueries);

    boolean isMergeable =
        !isGrouped
            && !block.isDistinct()
            && order.isEmpty()
            && !from.isEmpty()
            && !from.usage().isVolatile()
            && outputs.stream()
                .allMatch(each ->
                    !each.usage().isVolatile() && each.usage().weight() <= MAX_MERGED_WEIGHT);
    boolean isOneRow = from.isEmpty() || (isGrouped && groups.isEmpty());
    Usage outside = whole.plus(from.usage()).without(scope.own().plus(aggregation.registers()));
    Rows rows =
        order.isEmpty()
            ? selection
            : new Sort(selection, order, columns.size(), context.position());
    Reach reach = context.layout().reach();
    if (reach != null) {
      rows =
          reach.addBlock(
              new Scatter.Block(selection, outputs, columns.size(), order),
              rows,
              !outside.reads().isEmpty());
    }
    return new BoundQuery(
        rows, columns, outside, isOneRow ? 1 : BoundQuery.GUESSED_ROWS, isMergeable ? from : null);
  }
}
