package io.santoku.sql.expression;

import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.ast.OnConflict;

/// A failure that undoes more or less than its statement, or that only passes over a row.
public final class Interruption extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final OnConflict action;
  private final BoxException error;

  public Interruption(OnConflict action, BoxException error) {
    super(error.text(), null, false, false);
    this.action = action;
    this.error = error;
  }

  public OnConflict action() {
    return action;
  }

  public BoxException error() {
    return error;
  }
}
