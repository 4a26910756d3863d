package io.santoku.sql.runtime;

import io.santoku.engine.tuple.FieldType;
import org.jspecify.annotations.Nullable;

/// A column of a query's result.
///
/// @param fullName with its table's, if it is a table's column and has no alias
/// @param text its expression, as it was written
/// @param collation the name of that, if it has one
/// @param isNullable null unless it is a table's column
public record ResultColumn(
    String name,
    String fullName,
    FieldType type,
    String text,
    @Nullable String collation,
    @Nullable Boolean isNullable,
    boolean isAutoIncrement) {
  public static ResultColumn of(String name, FieldType type) {
    return new ResultColumn(name, name, type, name, null, null, false);
  }
}
