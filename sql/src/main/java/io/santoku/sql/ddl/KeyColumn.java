package io.santoku.sql.ddl;

import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One part of a key as it was written.
record KeyColumn(String name, @Nullable String collation) {
  static KeyColumn of(Term term) {
    return switch (term) {
      case Term.Column column when column.table() == null -> new KeyColumn(column.name(), null);
      case Term.Collate collate -> new KeyColumn(of(collate.operand()).name, collate.collation());
      case Term.Parameter _ -> throw ErrorCode.INDEX_DEF_UNSUPPORTED.with("Parameter markers");
      default -> throw ErrorCode.INDEX_DEF_UNSUPPORTED.with("Expressions");
    };
  }

  /// As a row of `_index` has them. A column that is named again adds nothing.
  static List<Map<String, Object>> parts(List<Term> terms, Space table, Schema schema) {
    if (table.fields().isEmpty()) {
      throw ErrorCode.UNSUPPORTED.with("SQL", "space without format");
    }
    var parts = new LinkedHashMap<String, Map<String, Object>>();
    for (Term term : terms) {
      KeyColumn column = of(term);
      parts.putIfAbsent(column.name, column.part(table, schema));
    }
    return List.copyOf(parts.values());
  }

  private Map<String, Object> part(Space table, Schema schema) {
    int number = Columns.resolve(name, table);
    FieldDefinition field = table.fields().get(number);
    var part = new LinkedHashMap<String, Object>();
    part.put("field", number);
    part.put("type", field.type().label());
    part.put("is_nullable", field.isNullable());
    Object action = Objects.requireNonNullElse(field.options().get("nullable_action"), "default");
    part.put("nullable_action", field.isNullable() ? Columns.NULLABLE : action);
    part.put("sort_order", "asc");
    if (collation != null) {
      part.put("collation", (long) Columns.collationId(collation, schema));
    } else if (field.options().get("collation") instanceof Long id) {
      part.put("collation", id);
    }
    return part;
  }
}
