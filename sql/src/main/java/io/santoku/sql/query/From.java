package io.santoku.sql.query;

import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Source;
import io.santoku.sql.ast.Term;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Condition;
import io.santoku.sql.plan.IndexChoice;
import io.santoku.sql.plan.Input;
import io.santoku.sql.plan.Join;
import io.santoku.sql.plan.KeyLookup;
import io.santoku.sql.plan.RegisterSet;
import io.santoku.sql.plan.Usage;
import io.santoku.sql.shard.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds the `FROM` and `WHERE` of one query, and gives its scope their columns.
///
/// A view or a subquery that only joins and filters is merged into it, so that the indexes of its
/// tables serve the conditions outside it.
final class From {
  final Scope scope;

  private final Context context;
  private final List<Input> inputs = new ArrayList<>();
  private final List<Condition> conditions = new ArrayList<>();
  private Usage usage = Usage.NONE;

  From(Context context) {
    this.context = context;
    this.scope = new Scope(context);
  }

  boolean isEmpty() {
    return inputs.isEmpty();
  }

  /// Of its conditions and subqueries.
  Usage usage() {
    return usage;
  }

  /// Returns what binds their `ON` clauses, which may name the aliases of the result.
  Runnable add(List<Source> sources) {
    var later = new ArrayList<Runnable>();
    for (Source source : sources) {
      Input outerInput = add(source);
      if (source.on() != null) {
        Term on = source.on();
        RegisterSet inReach = scope.own();
        later.add(() -> addOn(on, outerInput, inReach));
      }
    }
    if (inputs.size() > Join.MAX_INPUTS) {
      throw ErrorCode.SQL_PARSER_LIMIT.with(
          "The number of tables in a join", inputs.size(), Join.MAX_INPUTS);
    }
    return () -> later.forEach(Runnable::run);
  }

  /// Adds a table or a view as it is, for a statement to change.
  Input addTarget(Source.Named name) {
    Source source = Source.of(name);
    Space space = context.compilation().space(name.name());
    addColumns(
        source,
        space.viewSql() == null
            ? addSpace(source, name, space)
            : addQuery(source, name.name(), bindView(space), false));
    return inputs.getLast();
  }

  void addWhere(@Nullable Term where) {
    if (where != null) {
      addConditions(where, null);
    }
  }

  /// `whole` is the usage of the rest of the query.
  Join join(Join.Order order, Usage whole) {
    inputs.forEach(input -> context.compilation().offer(KeyLookup.of(input, conditions)));
    Reach reach = context.layout().reach();
    if (reach != null) {
      reach.addJoin(inputs, conditions);
    }
    return new Join(
        inputs, conditions, order, whole.plus(usage), context.take(1), context.position());
  }

  /// Returns its input if it is the right side of a `LEFT JOIN`.
  private @Nullable Input add(Source source) {
    context.compilation().countTable(context.position());
    List<OutputColumn> columns =
        switch (source.table()) {
          case Source.Named name -> addNamed(source, name);
          case Source.Derived(Query query) ->
              addQuery(
                  source,
                  source.alias(),
                  new QueryBinder(context, query).bind().named(List.of()),
                  true);
          case Source.Nested(List<Source> nested) ->
              addQuery(
                  source,
                  source.alias(),
                  new QueryBinder(context, Query.everythingOf(nested, context.position())).bind(),
                  true);
        };
    addColumns(source, columns);
    return outerInputOf(source);
  }

  private List<OutputColumn> addNamed(Source source, Source.Named name) {
    String table = source.alias() == null ? name.name() : source.alias();
    BoundQuery query = CommonTables.bind(name, context);
    if (query == null) {
      Space space = context.compilation().space(name.name());
      if (space.viewSql() == null) {
        return addSpace(source, name, space);
      }
      query = bindView(space);
    }
    if (name.indexedBy() != null) {
      throw ErrorCode.NO_SUCH_INDEX_NAME.with(name.indexedBy(), name.name());
    }
    return addQuery(source, table, query, true);
  }

  private List<OutputColumn> addSpace(Source source, Source.Named name, Space space) {
    String table = source.alias() == null ? name.name() : source.alias();
    Input input =
        addInput(
            source,
            "TABLE " + space.name() + (source.alias() == null ? "" : " AS " + table),
            new Input.Stored(
                space, indexesOf(space, name), !context.compilation().isWritten(space)),
            space.fields().size());
    Space.AutoIncrement auto = space.autoIncrement();
    return IntStream.range(0, input.width())
        .mapToObj(i ->
            OutputColumn.of(
                    space.name(),
                    space.fields().get(i),
                    auto != null && auto.field() == i,
                    input.firstRegister() + i,
                    context.compilation().schema())
                .in(table))
        .toList();
  }

  /// Without a name of the table, the columns keep those of theirs.
  private List<OutputColumn> addQuery(
      Source source, @Nullable String table, BoundQuery query, boolean mayMerge) {
    From inner = query.mergeable();
    var values = new ArrayList<Bound>();
    if (inner != null
        && mayMerge
        && source.join() != Source.Join.LEFT
        && inputs.size() + inner.inputs.size() <= Join.MAX_INPUTS / 2) {
      merge(inner);
      query.values().forEach(value -> values.add(inner.asColumn(value)));
    } else {
      Input input =
          addInput(
              source,
              table == null ? "" : "AS " + table,
              new Input.Computed(query.rows(), query.usage(), query.estimatedRows()),
              query.columns().size());
      usage = usage.plus(query.usage());
      query
          .values()
          .forEach(value -> values.add(value.keptIn(input.firstRegister() + values.size())));
    }
    var columns = new ArrayList<OutputColumn>();
    for (OutputColumn column : query.columns()) {
      columns.add(
          column.within(
              table == null ? column.table() : table, column.name(), values.get(columns.size())));
    }
    return columns;
  }

  /// A value that reads none of its tables is theirs all the same, which decides whose an aggregate
  /// of it is.
  private Bound asColumn(Bound value) {
    return value.usage().reads().overlaps(scope.own())
        ? value
        : value.dependingOn(Usage.ofRegister(inputs.getFirst().firstRegister()));
  }

  private void merge(From inner) {
    inputs.addAll(inner.inputs);
    conditions.addAll(inner.conditions);
    usage = usage.plus(inner.usage);
    scope.own(inner.scope.own());
    scope.subqueries.addAll(inner.scope.subqueries);
  }

  private Input addInput(Source source, String label, Input.Content content, int width) {
    int first = context.take(width + Input.STATE_REGISTERS);
    var input =
        new Input(
            label,
            content,
            first,
            width,
            first + width,
            source.join() == Source.Join.LEFT,
            source.join() == Source.Join.INNER ? RegisterSet.NONE : scope.own());
    inputs.add(input);
    scope.own(input.registers());
    return input;
  }

  private void addColumns(Source source, List<OutputColumn> columns) {
    List<String> shared =
        source.isNatural()
            ? columns.stream()
                .map(OutputColumn::name)
                .filter(name -> scope.first(name) != null)
                .toList()
            : source.using();
    for (String name : shared) {
      OutputColumn left = scope.first(name);
      OutputColumn right =
          columns.stream().filter(column -> column.name().equals(name)).findFirst().orElse(null);
      if (left == null || right == null) {
        throw Compilation.refusal(
            "cannot join using column " + name + " - column not present in both tables");
      }
      addCondition(
          Predicates.relate(Term.Operator.EQUAL, left.value(), right.value()),
          outerInputOf(source));
    }
    columns.forEach(column ->
        scope.add(
            column,
            shared.contains(column.name()) ? Scope.Visibility.MERGED : Scope.Visibility.PLAIN));
  }

  private @Nullable Input outerInputOf(Source source) {
    return source.join() == Source.Join.LEFT ? inputs.getLast() : null;
  }

  private void addOn(Term on, @Nullable Input outerInput, RegisterSet inReach) {
    int first = conditions.size();
    addConditions(on, outerInput);
    RegisterSet outOfReach = scope.own().minus(inReach);
    if (outerInput != null
        && conditions.stream()
            .skip(first)
            .anyMatch(each -> each.test().usage().reads().overlaps(outOfReach))) {
      throw Compilation.refusal("the ON clause of a LEFT JOIN refers to a table on its right");
    }
  }

  private void addConditions(Term term, @Nullable Input outerInput) {
    if (term instanceof Term.Binary both && both.operator() == Term.Operator.AND) {
      addConditions(both.left(), outerInput);
      addConditions(both.right(), outerInput);
    } else {
      addCondition(new TermBinder(scope).bind(term, FieldType.BOOLEAN), outerInput);
    }
  }

  private void addCondition(Bound test, @Nullable Input outerInput) {
    conditions.add(new Condition(test, outerInput));
    usage = usage.plus(test.usage());
  }

  private BoundQuery bindView(Space view) {
    Compilation compilation = context.compilation();
    if (!(compilation.parse(Objects.requireNonNull(view.viewSql()))
        instanceof Definition.CreateView definition)) {
      throw ErrorCode.VIEW_MISSING_SQL.with();
    }
    BoundQuery query =
        compilation.expandView(
            view, () -> new QueryBinder(context.isolated(), definition.query()).bind());
    if (query.columns().size() != view.fields().size()) {
      throw Compilation.refusal(
          "view %s has %d columns, but its query now gives %d"
              .formatted(view.name(), view.fields().size(), query.columns().size()));
    }
    return query.named(view.fields().stream().map(FieldDefinition::name).toList());
  }

  private static List<Index> indexesOf(Space space, Source.Named name) {
    String wanted = name.indexedBy();
    List<Index> usable =
        space.indexes().stream()
            .filter(
                index -> index.isPrimary() || (!name.isNotIndexed() && IndexChoice.isUsable(index)))
            .toList();
    if (wanted == null) {
      return usable;
    }
    return List.of(
        usable.stream()
            .filter(index -> index.name().equals(wanted))
            .findAny()
            .orElseThrow(() -> ErrorCode.NO_SUCH_INDEX_NAME.with(wanted, space.name())));
  }
}
