package io.santoku.sql.write;

import io.santoku.sql.ast.Change;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.query.Context;

/// A statement that changes rows, by itself or in a trigger.
interface Step {
  /// What to do on a conflict is `imposed` by the statement that set off a trigger, if that says.
  void run(Frame frame, Writing writing, OnConflict imposed);

  default void explain(Frame frame, Explanation explanation) {}

  static Step of(Targets targets, Context around, Change change) {
    Context context = around.inside(change.with(), change.position());
    return switch (change) {
      case Change.Insert insert -> new InsertStep(targets, context, insert);
      case Change.Update update -> new UpdateStep(targets, context, update);
      case Change.Delete delete -> new DeleteStep(targets, context, delete);
    };
  }

  static OnConflict policy(OnConflict imposed, OnConflict own) {
    return imposed == OnConflict.UNSPECIFIED ? own : imposed;
  }
}
