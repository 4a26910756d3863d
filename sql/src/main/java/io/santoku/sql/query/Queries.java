package io.santoku.sql.query;

import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.Schema;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.parser.Parser;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.TupleReader;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.ResultColumn;
import java.util.List;
import java.util.function.Predicate;

/// The ways into this package for whole queries.
public final class Queries {
  /// A query's rows, with what they hold.
  public record Result(Rows rows, List<ResultColumn> columns) {}

  private Queries() {}

  public static Result bind(Context context, Query query) {
    BoundQuery bound = new QueryBinder(context, query).bind();
    return new Result(bound.rows(), bound.descriptions());
  }

  /// The columns of a view with this query. It throws if the query is wrong.
  public static List<ResultColumn> describe(Query query, Schema schema, Parser parser) {
    return new QueryBinder(Context.root(new Compilation(schema, parser), false), query)
        .bind()
        .named(List.of())
        .descriptions();
  }

  /// A `CHECK` constraint, which has no subquery. It passes unless it is false, and is thread-safe.
  public static Predicate<byte[]> check(
      Term term, String tableName, List<FieldDefinition> fields, Schema schema) {
    Context context = Context.root(new Compilation(schema, new Parser()), false);
    var scope = new Scope(context);
    int first = context.take(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      scope.add(
          OutputColumn.of(tableName, fields.get(i), false, first + i, schema),
          Scope.Visibility.PLAIN);
    }
    Bound test = scope.bind(term);
    var reader = new TupleReader(first, test.usage().reads());
    return tuple -> {
      Frame frame = context.layout().newFrame(Execution.ofConstraint(null));
      reader.read(tuple, frame.registers);
      return !test.expression().isFalse(frame);
    };
  }
}
