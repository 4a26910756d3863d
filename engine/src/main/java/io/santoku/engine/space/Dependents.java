package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Refuses the changes of a space that would break a view, a trigger or a constraint.
final class Dependents {
  private final Catalog catalog;
  private final Schema schema;

  /// It judges by the schema before the change.
  Dependents(Catalog catalog) {
    this.catalog = catalog;
    this.schema = catalog.schema();
  }

  void checkDrop(Space space) {
    if (isReadByView(space)) {
      throw ErrorCode.DROP_SPACE.with(space.name(), "other views depend on this space");
    } else if (!space.foreignKeys().isEmpty()) {
      throw ErrorCode.DROP_SPACE.with(space.name(), "the space has foreign key constraints");
    } else if (!space.checks().isEmpty()) {
      throw ErrorCode.DROP_SPACE.with(space.name(), "the space has check constraints");
    } else if (!space.triggers().isEmpty()) {
      throw ErrorCode.DROP_SPACE.with(space.name(), "the space has triggers");
    }
  }

  /// For a row of `_space` that is new, or replaces another.
  void checkDefinition(@Nullable Space before, Space after) {
    String view = after.viewSql();
    if (view == null && Boolean.TRUE.equals(after.options().get("view"))) {
      throw ErrorCode.VIEW_MISSING_SQL.with();
    } else if (before != null) {
      checkAlteration(before, after);
    } else if (view != null) {
      // With names that cannot change, this also keeps views from forming a cycle.
      for (String table : catalog.dialect().tablesOf(view)) {
        if (schema.find(table) == null) {
          throw ErrorCode.NO_SUCH_SPACE.with(table);
        }
      }
    }
  }

  /// The index is null if it has been dropped.
  void checkIndexChange(Space after, @Nullable Index index) {
    if (after.viewSql() != null) {
      throw ErrorCode.ALTER_SPACE.with(after.name(), "can not add index on a view");
    } else if (index != null && index.isUnique()) {
      ConstraintNames.requireFreeOfRules(after, index.name());
    }
    if (!schema.foreignKeysTo(after.id()).stream()
        .allMatch(key -> ForeignKeyChecks.hasIndex(key, after))) {
      throw ErrorCode.ALTER_SPACE.with(
          after.name(), "can not " + (index == null ? "drop" : "alter") + " a referenced index");
    }
  }

  private void checkAlteration(Space before, Space after) {
    if ((before.viewSql() == null) != (after.viewSql() == null)) {
      throw ErrorCode.ALTER_SPACE.with(
          before.name(), "can not convert a space to a view and vice versa");
    } else if (!Objects.equals(before.viewSql(), after.viewSql())) {
      throw ErrorCode.ALTER_SPACE.with(before.name(), "view may not be altered");
    } else if (!before.name().equals(after.name()) && isReadByView(before)) {
      throw ErrorCode.ALTER_SPACE.with(
          before.name(), "can not rename space which is referenced by view");
    }
    after.checks().forEach(check -> TupleChecks.compile(catalog, after, check));
    Stream.concat(after.foreignKeys().stream(), schema.foreignKeysTo(after.id()).stream())
        .forEach(key -> checkStillFits(key, after));
  }

  private void checkStillFits(ForeignKey key, Space after) {
    String fault =
        ForeignKeyChecks.faultOf(
            key,
            key.childId() == after.id() ? after : schema.space(key.childId()),
            key.parentId() == after.id() ? after : schema.space(key.parentId()));
    if (!fault.isEmpty()) {
      throw ErrorCode.ALTER_SPACE.with(
          after.name(), "it would break foreign key '" + key.name() + "': " + fault);
    }
  }

  private boolean isReadByView(Space space) {
    return schema.spaces().stream()
        .map(Space::viewSql)
        .anyMatch(view -> view != null && catalog.dialect().tablesOf(view).contains(space.name()));
  }
}
