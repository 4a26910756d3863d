package io.santoku.sql.ddl;

import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Constraint;
import io.santoku.sql.ast.Definition.CreateTable;
import io.santoku.sql.ast.OnConflict;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The format of a table that is being created, or is given a column.
final class TableFormat {
  private final String tableName;
  private final boolean isOverKeys;
  private final ErrorCode refusal;
  private final Schema schema;
  private final Set<String> primaryColumns = new HashSet<>();

  private TableFormat(String tableName, boolean isOverKeys, ErrorCode refusal, Schema schema) {
    this.tableName = tableName;
    this.isOverKeys = isOverKeys;
    this.refusal = refusal;
    this.schema = schema;
  }

  static List<Map<String, Object>> of(CreateTable table, Schema schema) {
    var format =
        new TableFormat(table.name(), table.overKeys() != null, ErrorCode.CREATE_SPACE, schema);
    format.findPrimaryKey(table.constraints());
    List<Map<String, Object>> entries = table.columns().stream().map(format::entry).toList();
    if (format.primaryColumns.isEmpty()) {
      throw ErrorCode.CREATE_SPACE.with(table.name(), "PRIMARY KEY missing");
    }
    return entries;
  }

  static Map<String, Object> entryOf(CreateTable.Column added, Space table, Schema schema) {
    return new TableFormat(table.name(), table.isOverKeys(), ErrorCode.ALTER_SPACE, schema)
        .entry(added);
  }

  private void findPrimaryKey(List<Constraint> constraints) {
    for (Constraint constraint : constraints) {
      if (constraint instanceof Constraint.Key key && key.isPrimary()) {
        if (!primaryColumns.isEmpty()) {
          throw refusal.with(tableName, "primary key has been already declared");
        }
        key.parts().forEach(part -> primaryColumns.add(KeyColumn.of(part).name()));
      }
    }
  }

  private Map<String, Object> entry(CreateTable.Column column) {
    Map<String, Object> entry =
        Columns.entry(column.name(), column.type(), nullAction(column), column.collation(), schema);
    if (column.collation() != null && !column.type().contains(FieldType.STRING)) {
      throw refusal.with(
          tableName, "collation is reasonable only for string, scalar and any fields");
    }
    if (isOverKeys) {
      entry.put("hash_field", column.spelling());
    }
    CreateTable.Default value = column.defaultValue();
    if (value != null) {
      if (isOverKeys) {
        throw ErrorCode.UNSUPPORTED.with(
            "A table over keys", "DEFAULT, since a field that a hash lacks is NULL");
      } else if (!value.isConstant()) {
        throw refusal.with(
            tableName, "default value of column '" + column.name() + "' is not constant");
      }
      entry.put("default", value.text());
    }
    return entry;
  }

  private String nullAction(CreateTable.Column column) {
    String action = null;
    for (CreateTable.NullRule rule : column.nullRules()) {
      String resolution =
          rule.onConflict() == OnConflict.UNSPECIFIED
              ? Columns.NOT_NULL
              : rule.onConflict().name().toLowerCase(Locale.ROOT);
      action = agreed(column, action, rule.allowsNull() ? Columns.NULLABLE : resolution);
      if (rule.onConflict() != OnConflict.UNSPECIFIED) {
        action = agreed(column, action, resolution);
      }
    }
    if (!primaryColumns.contains(column.name())) {
      return action == null ? Columns.NULLABLE : action;
    } else if (Columns.NULLABLE.equals(action)) {
      throw ErrorCode.NULLABLE_PRIMARY.with(tableName);
    }
    return action == null ? Columns.NOT_NULL : action;
  }

  private String agreed(CreateTable.Column column, @Nullable String earlier, String action) {
    if (earlier != null && !earlier.equals(action)) {
      throw ErrorCode.SQL_EXECUTE.with(
          "NULL declaration for column '%s' of table '%s' has been already set to '%s'"
              .formatted(column.name(), tableName, earlier));
    }
    return action;
  }
}
