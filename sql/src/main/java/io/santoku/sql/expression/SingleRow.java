package io.santoku.sql.expression;

import io.santoku.engine.tuple.ErrorCode;
import org.jspecify.annotations.Nullable;

/// The one row of a subquery that is used as a value.
///
/// @param cacheRegister where it is kept for the rest of the statement, or -1 if it may change
public record SingleRow(Rows rows, int cacheRegister) {
  private static final @Nullable Object[] NONE = {};

  public Expression column(int number) {
    return frame -> {
      var row = fetch(frame, true);
      return row.length == 0 ? null : row[number];
    };
  }

  public Expression exists() {
    return frame -> fetch(frame, false).length > 0;
  }

  private @Nullable Object[] fetch(Frame frame, boolean mustBeAlone) {
    if (cacheRegister >= 0 && frame.registers[cacheRegister] instanceof Catcher known) {
      return known.row;
    }
    var catcher = new Catcher(mustBeAlone);
    rows.forFirst(frame, mustBeAlone ? 2 : 1, catcher);
    if (cacheRegister >= 0) {
      frame.registers[cacheRegister] = catcher;
    }
    return catcher.row;
  }

  private static final class Catcher implements Rows.Sink {
    private final boolean mustBeAlone;
    private @Nullable Object[] row = NONE;

    Catcher(boolean mustBeAlone) {
      this.mustBeAlone = mustBeAlone;
    }

    @Override
    public boolean accept(@Nullable Object[] given) {
      if (row.length > 0) {
        throw ErrorCode.SQL_EXECUTE.with("Expression subquery returned more than 1 row");
      }
      row = given;
      return mustBeAlone;
    }
  }
}
