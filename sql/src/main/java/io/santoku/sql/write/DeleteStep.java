package io.santoku.sql.write;

import io.santoku.sql.ast.Change;
import io.santoku.sql.ast.Definition.CreateTrigger.Event;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.query.Context;
import io.santoku.sql.query.TupleSearch;
import java.util.List;

/// `DELETE`.
final class DeleteStep implements Step {
  private final Target target;
  private final TupleSearch search;

  DeleteStep(Targets targets, Context context, Change.Delete delete) {
    this.target =
        targets.of(context.compilation().space(delete.table().name()), Event.DELETE, List.of());
    this.search = new TupleSearch(context, delete.table(), delete.where());
  }

  @Override
  public void run(Frame frame, Writing writing, OnConflict imposed) {
    search.forEach(frame, tuple -> target.delete(writing, tuple, OnConflict.UNSPECIFIED));
  }

  @Override
  public void explain(Frame frame, Explanation explanation) {
    search.explain(frame, explanation);
  }
}
