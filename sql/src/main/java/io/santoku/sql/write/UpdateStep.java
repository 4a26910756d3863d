package io.santoku.sql.write;

import io.santoku.engine.space.Space;
import io.santoku.sql.ast.Change;
import io.santoku.sql.ast.Definition.CreateTrigger.Event;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Usage;
import io.santoku.sql.query.Compilation;
import io.santoku.sql.query.Context;
import io.santoku.sql.query.TupleSearch;
import java.util.ArrayList;
import java.util.List;

/// `UPDATE`.
final class UpdateStep implements Step {
  private final Target target;
  private final OnConflict onConflict;
  private final TupleSearch search;
  private final int[] fields;
  private final Expression[] values;
  private final int stepsPerRow;
  private final Position position;

  UpdateStep(Targets targets, Context context, Change.Update update) {
    Space space = context.compilation().space(update.table().name());
    List<Integer> numbers =
        Columns.numbersOf(
            space,
            update.assignments().stream().flatMap(each -> each.columns().stream()).toList(),
            "set");
    this.target = targets.of(space, Event.UPDATE, numbers);
    this.onConflict = update.onConflict();
    this.search = new TupleSearch(context, update.table(), update.where());
    this.fields = numbers.stream().mapToInt(Integer::intValue).toArray();
    this.position = update.position();
    if (onConflict == OnConflict.REPLACE) {
      targets.expectReplacing();
    }
    var bound = new ArrayList<Bound>();
    for (Change.Assignment assignment : update.assignments()) {
      int count = assignment.columns().size();
      List<Bound> row =
          count == 1
              ? List.of(search.scope().bind(assignment.value()))
              : search.scope().bindRow(assignment.value());
      if (row.size() != count) {
        throw Compilation.refusal("%d columns assigned %d values".formatted(count, row.size()));
      }
      List<Term> terms =
          assignment.value() instanceof Term.Row several
              ? several.terms()
              : List.of(assignment.value());
      for (int i = 0; i < terms.size(); i++) {
        context
            .compilation()
            .parameters()
            .expect(terms.get(i), target.columns().typeOf(fields[bound.size() + i]));
      }
      bound.addAll(row);
    }
    this.values = Bound.expressionsOf(bound);
    this.stepsPerRow = Usage.of(bound).steps();
  }

  @Override
  public void run(Frame frame, Writing writing, OnConflict imposed) {
    Target.Assigner assigner =
        (tuple, row) -> {
          frame.execution.work(stepsPerRow, position);
          search.load(frame, tuple);
          for (int i = 0; i < fields.length; i++) {
            row[fields[i]] = values[i].evaluate(frame);
          }
        };
    search.forEach(
        frame, tuple -> target.update(writing, tuple, assigner, Step.policy(imposed, onConflict)));
  }

  @Override
  public void explain(Frame frame, Explanation explanation) {
    search.explain(frame, explanation);
  }
}
