package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The part of a [SchemaChange] that follows a row of `_trigger`, `_fk_constraint` or
/// `_ck_constraint`.
final class RuleChange {
  private final Spaces spaces;
  private final @Nullable Row old;
  private final @Nullable Row replacement;

  RuleChange(Spaces spaces, @Nullable Row old, @Nullable Row replacement) {
    this.spaces = spaces;
    this.old = old;
    this.replacement = replacement;
  }

  void followTrigger() {
    if (replacement != null) {
      Space space = spaces.schema().space(replacement.id(1));
      if (space.isSystem()) {
        throw ErrorCode.SQL_EXECUTE.with("cannot create trigger on system table");
      } else if (space.isOverKeys()) {
        throw ErrorCode.UNSUPPORTED.with(
            "A table over keys", "SQL triggers, since commands would not fire them");
      }
      Identifiers.checked(replacement.text(0));
      spaces.catalog.dialect().checkTrigger(SqlTrigger.of(replacement), space);
    }
    republishSpacesIn(1);
  }

  void followForeignKey() {
    if (replacement != null) {
      ForeignKey key = ForeignKey.of(replacement);
      Space child = spaces.schema().space(key.childId());
      Space parent = spaces.schema().space(key.parentId());
      if (old == null) {
        ConstraintNames.requireFree(child, key.name());
      }
      ForeignKeyChecks.check(key, child, parent);
      requireEmpty(child, ErrorCode.CREATE_FK_CONSTRAINT, key.name());
      spaces.primaryTree.open(parent.tree(0));
    }
    republishSpacesIn(1);
  }

  void followCheck() {
    if (replacement != null) {
      var check = CheckConstraint.of(replacement);
      Space space = spaces.schema().space(replacement.id(0));
      if (space.isSystem()) {
        throw ErrorCode.ALTER_SPACE.with(space.name(), "the system spaces cannot be changed");
      } else if (replacement.flag(2)) {
        throw ErrorCode.UNSUPPORTED.with("Tarantool", "deferred ck constraints");
      } else if (!replacement.text(3).equalsIgnoreCase("SQL")) {
        throw ErrorCode.FUNCTION_LANGUAGE.with(replacement.text(3), check.name());
      } else if (old == null) {
        ConstraintNames.requireFree(space, Identifiers.checked(check.name()));
      }
      if (old == null || !CheckConstraint.of(old).code().equals(check.code())) {
        requireEmpty(space, ErrorCode.CREATE_CK_CONSTRAINT, check.name());
        TupleChecks.compile(spaces.catalog, space, check);
      }
    }
    republishSpacesIn(0);
  }

  private void requireEmpty(Space space, ErrorCode refusal, String constraint) {
    if (spaces.primaryTree.open(space.tree(0)).size() > 0) {
      throw refusal.with(constraint, "referencing space must be empty");
    }
  }

  /// Those whose ids the rows have in a field.
  private void republishSpacesIn(int field) {
    if (old != null) {
      republish(old.id(field));
    }
    if (replacement != null && (old == null || old.id(field) != replacement.id(field))) {
      republish(replacement.id(field));
    }
  }

  private void republish(int spaceId) {
    Space space =
        Definitions.read(
            spaces, Objects.requireNonNull(spaces.row(SystemSpaces.SPACE, 0, spaceId)));
    if (space.isOverKeys()) {
      spaces.access().checkKeys(space.hashLayout().prefix, true);
    }
    spaces.primaryTree.open(space.tree(0));
    spaces.catalog.publish(spaceId, space, spaces.transaction);
  }
}
