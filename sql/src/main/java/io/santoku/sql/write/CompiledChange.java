package io.santoku.sql.write;

import io.santoku.sql.ast.Change;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Interruption;
import io.santoku.sql.query.Context;

/// An `INSERT`, `UPDATE` or `DELETE`, with all that it may set off.
public final class CompiledChange {
  private final Step step;
  private final Position position;

  public CompiledChange(Context context, Change change) {
    var targets = new Targets(context.compilation());
    this.step = Step.of(targets, context, change);
    this.position = change.position();
    targets.link();
  }

  /// If it throws, the caller undoes as much as an [Interruption] says, or else the statement.
  public void run(Frame frame) {
    var writing = new Writing(frame.execution, position);
    try {
      step.run(frame, writing, OnConflict.UNSPECIFIED);
    } catch (Interruption failure) {
      // The rows that it keeps must not break a foreign key.
      if (failure.action() == OnConflict.FAIL) {
        writing.settleDoubts();
      }
      throw failure;
    }
    writing.settleDoubts();
  }

  public void explain(Frame frame, Explanation explanation) {
    step.explain(frame, explanation);
  }
}
