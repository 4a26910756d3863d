package io.santoku.sql.ast;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;

/// A place in a statement's text. Both numbers count from one.
public record Position(int line, int column) {
  public static final Position START = new Position(1, 1);

  public BoxException refuse(String reason) {
    return ErrorCode.SQL_PARSER_GENERIC_WITH_POS.with(line, column, reason);
  }
}
