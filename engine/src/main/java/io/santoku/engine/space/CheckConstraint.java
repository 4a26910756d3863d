package io.santoku.engine.space;

/// A row of `_ck_constraint`.
///
/// @param code an expression of SQL
public record CheckConstraint(String name, String code, boolean isEnabled) {
  static CheckConstraint of(Row row) {
    return new CheckConstraint(row.text(1), row.text(4), row.flag(5));
  }
}
