package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.Objects;
import java.util.Set;

/// What a foreign key demands of the definitions of its two spaces.
final class ForeignKeyChecks {
  private ForeignKeyChecks() {}

  static void check(ForeignKey key, Space child, Space parent) {
    String fault = faultOf(key, child, parent);
    if (!fault.isEmpty()) {
      throw ErrorCode.CREATE_FK_CONSTRAINT.with(key.name(), fault);
    }
  }

  /// Whether the parent has a unique index of just the fields that are referred to.
  static boolean hasIndex(ForeignKey key, Space parent) {
    return parent.indexes().stream()
        .anyMatch(index ->
            index.isUnique()
                && index.functionId() == 0
                && index.parts().size() == key.parentFields().size()
                && index.parts().stream()
                    .allMatch(part ->
                        part.pathText().isEmpty() && key.parentFields().contains(part.field())));
  }

  /// Empty if there is none.
  static String faultOf(ForeignKey key, Space child, Space parent) {
    if (child.viewSql() != null) {
      return "referencing space can't be VIEW";
    } else if (parent.viewSql() != null) {
      return "referenced space can't be VIEW";
    } else if (child.isSystem() || parent.isSystem()) {
      return "a system space can have no part in it";
    } else if (child.isOverKeys() || parent.isOverKeys()) {
      return "a table over keys can have no part in it, since commands would not obey it";
    }
    for (int link = 0; link < key.childFields().size(); link++) {
      int from = key.childFields().get(link);
      int to = key.parentFields().get(link);
      if (from >= child.fields().size() || to >= parent.fields().size()) {
        return "foreign key refers to nonexistent field";
      } else if (!parent.fields().get(to).type().contains(child.fields().get(from).type())) {
        return "field type mismatch";
      } else if (!collationOf(parent, to).equals(collationOf(child, from))) {
        return "field collation mismatch";
      }
    }
    if (Set.copyOf(key.parentFields()).size() < key.parentFields().size()) {
      return "referenced fields can not contain duplicates";
    }
    return hasIndex(key, parent) ? "" : "referenced fields don't compose unique index";
  }

  private static Object collationOf(Space space, int field) {
    return Objects.requireNonNullElse(space.fields().get(field).options().get("collation"), 0L);
  }
}
