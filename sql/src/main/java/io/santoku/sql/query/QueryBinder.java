package io.santoku.sql.query;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Select;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.RowKeys;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Collated;
import io.santoku.sql.plan.Limit;
import io.santoku.sql.plan.ListedRows;
import io.santoku.sql.plan.Recursion;
import io.santoku.sql.plan.RegisterSet;
import io.santoku.sql.plan.SetOperation;
import io.santoku.sql.plan.Sort;
import io.santoku.sql.plan.SortKey;
import io.santoku.sql.plan.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/// Binds a whole query: its operands, how they are combined, its order and its limit. It is used
/// once.
final class QueryBinder {
  /// A query takes this much more of the stack than an expression does.
  private static final int LEVELS = 8;

  private final Query query;
  private final Context context;

  /// By operand, unless that is `VALUES`.
  private final SortedMap<Integer, BlockBinder> blocks = new TreeMap<>();

  private boolean isForOneRow;

  QueryBinder(Context around, Query query) {
    this.query = query;
    this.context = around.inside(query.with(), query.position());
  }

  QueryBinder forOneRow(boolean isSo) {
    isForOneRow = isSo;
    return this;
  }

  BoundQuery bind() {
    if (query.selects().size() == 1 && query.selects().getFirst() instanceof Select.Block) {
      return limited(bindOperand(0, query.orderBy()));
    }
    BoundQuery whole = combine(query.selects().size());
    List<SortKey> order = bindOrder(whole);
    return limited(
        order.isEmpty()
            ? whole
            : new BoundQuery(
                new Sort(whole.rows(), order, whole.columns().size(), context.position()),
                whole.columns(),
                whole.usage()));
  }

  /// For a common table whose last operand reads it. `beforeStep` is told what that is to read.
  BoundQuery bindRecursive(Consumer<BoundQuery> beforeStep) {
    int last = query.selects().size() - 1;
    BoundQuery start = combine(last);
    int register = context.take(1);
    beforeStep.accept(
        new BoundQuery(
            Recursion.currentRow(register), start.columns(), Usage.ofRegister(register), 1, null));
    BoundQuery step = bindOperand(last, List.of());
    if (Objects.requireNonNull(blocks.get(last)).isGrouped()) {
      throw ErrorCode.UNSUPPORTED.with("Tarantool", "recursive aggregate queries");
    }
    BoundQuery whole = combine(query.operators().getLast(), start, step);
    RowKeys distinctKeys =
        query.operators().getLast() == Query.SetOperator.UNION
            ? new RowKeys(Bound.collationsOf(whole.values()))
            : null;
    return limited(
        new BoundQuery(
            new Recursion(
                start.rows(),
                step.rows(),
                register,
                distinctKeys,
                bindOrder(whole),
                context.position()),
            whole.columns(),
            whole.usage().without(RegisterSet.of(register, 1))));
  }

  /// The first operands. They are bound from the right, as Tarantool numbers their nameless
  /// columns.
  private BoundQuery combine(int count) {
    var operands = new BoundQuery[count];
    for (int i = count - 1; i >= 0; i--) {
      operands[i] = bindOperand(i, List.of());
    }
    BoundQuery whole = operands[0];
    for (int i = 1; i < count; i++) {
      whole = combine(query.operators().get(i - 1), whole, operands[i]);
    }
    return whole;
  }

  private BoundQuery combine(Query.SetOperator operator, BoundQuery left, BoundQuery right) {
    if (left.columns().size() != right.columns().size()) {
      throw Compilation.refusal(
          "SELECTs to the left and right of "
              + operator.label()
              + " do not have the same number of result columns");
    }
    context.compilation().countTable(context.position());
    var columns = new ArrayList<OutputColumn>();
    for (OutputColumn column : left.columns()) {
      Collated own = column.value().collated();
      Bound counterpart = right.columns().get(columns.size()).value();
      Collated other = counterpart.collated();
      Collated both =
          operator != Query.SetOperator.UNION_ALL ? own.against(other) : own.isNone() ? other : own;
      columns.add(
          new OutputColumn(
              null,
              column.description(),
              column.value().with(both).resembling(List.of(column.value(), counterpart))));
    }
    context
        .compilation()
        .parameters()
        .expectLike(query, columns.stream().map(OutputColumn::value).toList());
    List<Collation> collations =
        columns.stream().map(column -> column.value().collation()).toList();
    return new BoundQuery(
        new SetOperation(operator, left.rows(), right.rows(), collations, context.position()),
        columns,
        left.usage().plus(right.usage()));
  }

  private BoundQuery bindOperand(int number, List<Query.Ordering> orderBy) {
    context.compilation().descend(LEVELS, context.position());
    BoundQuery bound =
        switch (query.selects().get(number)) {
          case Select.Values values -> bindValues(values.rows());
          case Select.Block block ->
              blocks.computeIfAbsent(number, _ -> new BlockBinder(context, block)).bind(orderBy);
        };
    context.compilation().descend(-LEVELS, context.position());
    return bound;
  }

  private BoundQuery bindValues(List<List<Term>> given) {
    var terms = new TermBinder(new Scope(context));
    List<List<Bound>> rows =
        given.stream().map(row -> row.stream().map(terms::bind).toList()).toList();
    Usage usage = rows.stream().map(Usage::of).reduce(Usage.NONE, Usage::plus);
    var columns = new ArrayList<OutputColumn>();
    for (Bound value : rows.getFirst()) {
      String name = context.compilation().nextColumnName();
      columns.add(OutputColumn.computed(name, name, value));
    }
    return new BoundQuery(
        ListedRows.of(rows, usage, context.position()), columns, usage, rows.size(), null);
  }

  private List<SortKey> bindOrder(BoundQuery whole) {
    var keys = new ArrayList<SortKey>();
    for (Query.Ordering ordering : query.orderBy()) {
      var term = new ResultReference("ORDER", keys.size(), ordering.term());
      int number =
          IntStream.concat(
                  IntStream.of(term.number(whole.columns().size())),
                  blocks.values().stream().mapToInt(block -> block.columnFor(term.bare())))
              .filter(found -> found >= 0)
              .findFirst()
              .orElseThrow(() -> term.refuse("term does not match any column in the result set"));
      keys.add(
          new SortKey(
              number,
              term.collated(whole.columns().get(number).value(), context).collation(),
              ordering.isDescending()));
    }
    return keys;
  }

  private BoundQuery limited(BoundQuery whole) {
    if (query.limit() == null) {
      return whole;
    }
    var terms = new TermBinder(new Scope(context.withoutColumns()));
    Bound count = terms.bind(query.limit(), FieldType.INTEGER);
    Expression offset =
        query.offset() == null ? null : terms.bind(query.offset(), FieldType.INTEGER).expression();
    return new BoundQuery(
        new Limit(whole.rows(), count.expression(), offset, isForOneRow),
        whole.columns(),
        whole.usage());
  }
}
