package io.santoku.sql.ddl;

import io.santoku.engine.space.Collation;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The entries of a space's format, and the columns that they describe.
final class Columns {
  static final String NULLABLE = "none";
  static final String NOT_NULL = "abort";

  private Columns() {}

  /// It may be added to.
  ///
  /// @param nullAction what a null does: [#NULLABLE], or a way to resolve the conflict
  static Map<String, Object> entry(
      String name, FieldType type, String nullAction, @Nullable String collation, Schema schema) {
    var entry = new LinkedHashMap<String, Object>();
    entry.put("name", name);
    entry.put("type", type.label());
    entry.put("is_nullable", nullAction.equals(NULLABLE));
    entry.put("nullable_action", nullAction);
    if (collation != null) {
      entry.put("collation", collationId(collation, schema));
    }
    return entry;
  }

  static int collationId(String name, Schema schema) {
    Collation collation = schema.findCollation(name);
    if (collation == null) {
      throw ErrorCode.NO_SUCH_COLLATION.with(name);
    }
    return collation.id();
  }

  /// From zero, or -1 if there is no such column.
  static int numberOf(String name, Space table) {
    return table.format().numbersByName().getOrDefault(name, -1);
  }

  static int resolve(String name, Space table) {
    int field = numberOf(name, table);
    if (field < 0) {
      throw ErrorCode.SQL_CANT_RESOLVE_FIELD.with(name);
    }
    return field;
  }
}
