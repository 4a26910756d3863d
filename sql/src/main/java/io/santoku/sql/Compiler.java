package io.santoku.sql;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Schema;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Change;
import io.santoku.sql.ast.Control;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Parsed;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Statement;
import io.santoku.sql.control.Controls;
import io.santoku.sql.ddl.Definitions;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.parser.Parser;
import io.santoku.sql.query.Compilation;
import io.santoku.sql.query.Context;
import io.santoku.sql.query.Layout;
import io.santoku.sql.query.Queries;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Program;
import io.santoku.sql.runtime.ResultColumn;
import io.santoku.sql.shard.Fingerprint;
import io.santoku.sql.shard.Routing;
import io.santoku.sql.value.Text;
import io.santoku.sql.write.CompiledChange;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Hands each kind of statement to the package that knows it.
final class Compiler {
  private static final List<ResultColumn> PLAN_COLUMNS =
      List.of(
          ResultColumn.of("selectid", FieldType.INTEGER),
              ResultColumn.of("order", FieldType.INTEGER),
          ResultColumn.of("from", FieldType.INTEGER), ResultColumn.of("detail", FieldType.STRING));

  private final Compilation compilation;
  private final Context context;

  private Compiler(Compilation compilation) {
    this.compilation = compilation;
    this.context = Context.root(compilation, false);
  }

  static Prepared compile(
      String text, Schema schema, @Nullable Shard place, Parser parser, long maxTerms) {
    Parsed parsed = parser.parse(text);
    var compilation = new Compilation(schema, parser);
    compilation.giveUpAfter(maxTerms);
    compilation.setPlace(place);
    var compiler = new Compiler(compilation);
    Program program = compiler.compile(parsed.statement());
    Prepared.Sharing sharing = null;
    if (place != null) {
      Layout layout = compiler.context.layout();
      var routing = new Routing(place, Objects.requireNonNull(layout.reach()), layout::newFrame);
      sharing =
          new Prepared.Sharing(
              routing,
              Fingerprint.of(program.reads()),
              routing.part(program, parsed.parameters().size()));
      program = route(parsed.statement(), program, routing);
    }
    return new Prepared(
        text,
        schema,
        parsed.parameters(),
        IntStream.range(0, parsed.parameters().size())
            .mapToObj(compilation.parameters()::typeOf)
            .toList(),
        parsed.statement() instanceof Change.Insert || parsed.statement() instanceof Change.Update,
        program,
        compilation.lookup(),
        sharing);
  }

  private static Program route(Statement statement, Program local, Routing routing) {
    if (statement instanceof Statement.Explain(Statement explained)) {
      return routing.explain(
          local,
          explained instanceof Change,
          (execution, detail) -> emit(new Explanation.Line(0, 0, 0, detail), execution));
    }
    return routing.route(local);
  }

  private Program compile(Statement statement) {
    return switch (statement) {
      case Query query -> compile(query);
      case Change change -> compile(change);
      case Statement.Explain explain -> explain(explain.statement());
      case Definition definition ->
          Definitions.compile(definition, compilation.schema(), compilation.parser());
      case Control control -> Controls.compile(control);
    };
  }

  private Program compile(Query query) {
    Queries.Result result = Queries.bind(context, query);
    Rows rows = result.rows();
    Layout layout = context.layout();
    Position position = query.position();
    return compilation.program(
        Program.Kind.QUERY,
        result.columns(),
        execution ->
            rows.forEach(
                layout.newFrame(execution),
                row -> {
                  execution.emit(row, position);
                  return true;
                }));
  }

  private Program compile(Change change) {
    var compiled = new CompiledChange(context, change);
    Layout layout = context.layout();
    return compilation.program(
        Program.Kind.CHANGE, List.of(), execution -> compiled.run(layout.newFrame(execution)));
  }

  private Program explain(Statement statement) {
    BiConsumer<Frame, Explanation> explainer =
        switch (statement) {
          case Query query -> Queries.bind(context, query).rows()::explain;
          case Change change -> new CompiledChange(context, change)::explain;
          default -> (_, _) -> {};
        };
    Layout layout = context.layout();
    return compilation.program(
        Program.Kind.QUERY,
        PLAN_COLUMNS,
        execution -> {
          var explanation = new Explanation();
          explainer.accept(layout.newFrame(execution), explanation);
          explanation.lines().forEach(line -> emit(line, execution));
        });
  }

  private static void emit(Explanation.Line line, Execution execution) {
    execution.emit(
        new Object[] {
          (long) line.queryId(), (long) line.order(), (long) line.from(), Text.of(line.detail())
        },
        Position.START);
  }
}
