package io.santoku.sql.write;

import io.santoku.engine.space.Space;
import io.santoku.sql.ast.Change;
import io.santoku.sql.ast.Definition.CreateTrigger.Event;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Select;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.query.Compilation;
import io.santoku.sql.query.Context;
import io.santoku.sql.query.Queries;
import io.santoku.sql.query.Scope;
import io.santoku.sql.shard.Reach;
import io.santoku.sql.shard.ShardKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// `INSERT` and `REPLACE`.
final class InsertStep implements Step {
  private final Target target;
  private final OnConflict onConflict;
  private final Rows rows;
  private final Position position;

  /// The field for each value of a row, and those that are left to their defaults.
  private final int[] given;

  private final int[] omitted;

  /// Whether the rows depend on the table, and so must all be known before it changes.
  private final boolean readsTarget;

  InsertStep(Targets targets, Context context, Change.Insert insert) {
    Compilation compilation = context.compilation();
    Space space = compilation.space(insert.table());
    this.target = targets.of(space, Event.INSERT, List.of());
    this.onConflict = insert.onConflict();
    this.position = insert.position();
    if (onConflict == OnConflict.REPLACE) {
      targets.expectReplacing();
    }
    int width = space.fields().size();
    List<Integer> named = Columns.numbersOf(space, insert.columns(), "table");
    List<Integer> fields =
        insert.rows() != null && named.isEmpty()
            ? IntStream.range(0, width).boxed().toList()
            : named;
    this.given = fields.stream().mapToInt(Integer::intValue).toArray();
    this.omitted = IntStream.range(0, width).filter(field -> !fields.contains(field)).toArray();
    int usesBefore = compilation.usesOf(space);
    this.rows = bindRows(context, insert);
    this.readsTarget = compilation.usesOf(space) > usesBefore;
    Reach reach = context.layout().reach();
    if (reach != null) {
      reach.addInsertion(space, bindShardKeys(context, space, insert.rows(), fields));
    }
  }

  @Override
  public void run(Frame frame, Writing writing, OnConflict imposed) {
    OnConflict policy = Step.policy(imposed, onConflict);
    if (!readsTarget && target.isPlain() && policy != OnConflict.REPLACE) {
      rows.forEach(frame, values -> insert(writing, values, policy));
      return;
    }
    var all = new ArrayList<@Nullable Object[]>();
    try (var holding = new Holding(frame, position)) {
      rows.forEach(
          frame,
          values -> {
            holding.add(values);
            return all.add(values);
          });
      all.forEach(values -> insert(writing, values, policy));
    }
  }

  @Override
  public void explain(Frame frame, Explanation explanation) {
    rows.explain(frame, explanation);
  }

  private boolean insert(Writing writing, @Nullable Object[] values, OnConflict policy) {
    var row = new @Nullable Object[given.length + omitted.length];
    for (int i = 0; i < given.length; i++) {
      row[given[i]] = values[i];
    }
    for (int field : omitted) {
      row[field] = target.columns().defaultOf(field, writing.execution);
    }
    target.insert(writing, row, policy);
    return true;
  }

  /// Once more, so that they can be evaluated by themselves. Null unless the rows are listed.
  private static @Nullable List<List<Bound>> bindShardKeys(
      Context context, Space space, @Nullable Query query, List<Integer> fields) {
    List<List<Term>> listed;
    if (query == null) {
      listed = List.of(List.of());
    } else if (query.selects().size() == 1
        && query.selects().getFirst() instanceof Select.Values values) {
      listed = values.rows();
    } else {
      return null;
    }
    var scope = new Scope(query == null ? context : context.inside(query.with(), query.position()));
    List<Integer> key = ShardKeys.fieldsOf(space);
    List<Bound> defaults =
        key.stream()
            .map(field ->
                scope.bind(
                    !fields.contains(field)
                            && space.fields().get(field).options().get("default")
                                instanceof String text
                        ? context.compilation().parseTerm(text)
                        : new Term.Literal(null)))
            .toList();
    return listed.stream()
        .map(row ->
            IntStream.range(0, key.size())
                .mapToObj(i ->
                    fields.contains(key.get(i))
                        ? scope.bind(row.get(fields.indexOf(key.get(i))))
                        : defaults.get(i))
                .toList())
        .toList();
  }

  private Rows bindRows(Context context, Change.Insert insert) {
    Query query = insert.rows();
    Queries.Result result =
        query == null
            ? new Queries.Result((_, sink) -> sink.accept(new Object[0]), List.of())
            : Queries.bind(context, query);
    int count = result.columns().size();
    if (count != given.length) {
      throw Compilation.refusal(
          insert.columns().isEmpty()
              ? "table %s has %d columns but %d values were supplied"
                  .formatted(insert.table(), given.length, count)
              : "%d values for %d columns".formatted(count, given.length));
    }
    if (query != null) {
      context
          .compilation()
          .parameters()
          .expect(query, Arrays.stream(given).mapToObj(target.columns()::typeOf).toList());
    }
    return result.rows();
  }
}
