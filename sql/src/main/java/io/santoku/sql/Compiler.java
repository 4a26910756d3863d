package io.santoku.sql;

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
import io.santoku.sql.runtime.Program;
import io.santoku.sql.runtime.ResultColumn;
import io.santoku.sql.value.Text;
import io.santoku.sql.write.CompiledChange;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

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

  static Prepared compile(String text, Schema schema, Parser parser, long maxTerms) {
    Parsed parsed = parser.parse(text);
    var compilation = new Compilation(schema, parser);
    compilation.giveUpAfter(maxTerms);
    Program program = new Compiler(compilation).compile(parsed.statement());
    return new Prepared(
        text,
        schema,
        parsed.parameters(),
        IntStream.range(0, parsed.parameters().size())
            .mapToObj(compilation.parameters()::typeOf)
            .toList(),
        parsed.statement() instanceof Change.Insert || parsed.statement() instanceof Change.Update,
        program,
        compilation.lookup());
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
    Position position = context.position();
    return compilation.program(
        Program.Kind.QUERY,
        PLAN_COLUMNS,
        execution -> {
          var explanation = new Explanation();
          explainer.accept(layout.newFrame(execution), explanation);
          for (Explanation.Line line : explanation.lines()) {
            execution.emit(
                new Object[] {
                  (long) line.queryId(),
                  (long) line.order(),
                  (long) line.from(),
                  Text.of(line.detail())
                },
                position);
          }
        });
  }
}
