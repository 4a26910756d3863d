package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.function.UnaryOperator;

/// An order of strings.
///
/// @param sortKey turns a string into bytes that sort, and are equal, as it does
public record Collation(int id, String name, UnaryOperator<byte[]> sortKey) {
  static final Collation NONE = new Collation(0, "none", UnaryOperator.identity());

  /// From a row of `_collation`.
  static Collation of(Row row) {
    if (!row.text(3).equalsIgnoreCase("BINARY")) {
      throw ErrorCode.CANT_CREATE_COLLATION.with("unknown collation type");
    }
    return new Collation(row.id(0), row.text(1), UnaryOperator.identity());
  }
}
