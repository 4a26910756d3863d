package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import org.jspecify.annotations.Nullable;

/// Refuses the definitions that a table over keys cannot have. Most would need Lua, or a dynamic
/// transaction, in a command that has neither.
final class KeyTableChecks {
  private KeyTableChecks() {}

  /// One of the two is over keys.
  static void check(Spaces spaces, @Nullable Space before, Space after) {
    ErrorCode refusal = before == null ? ErrorCode.CREATE_SPACE : ErrorCode.ALTER_SPACE;
    if (before != null
        && !(before.isOverKeys()
            && after.isOverKeys()
            && before.hashLayout().hasPrefixOf(after.hashLayout()))) {
      throw refusal.with(after.name(), "its keys cannot be changed");
    }
    HashLayout layout = after.hashLayout();
    spaces.checkKeys(after, true);
    boolean grows = before == null || after.indexes().size() >= before.indexes().size();
    if (!layout.hasDatabase && grows) {
      throw refusal.with(after.name(), "there is no database " + layout.prefix.database());
    } else if (after.isTemporary()) {
      throw refusal.with(after.name(), "a table over keys cannot be temporary");
    }
    for (Space other : spaces.schema().spaces()) {
      if (other.id() != after.id()
          && other.isOverKeys()
          && other.hashLayout().prefix.overlaps(layout.prefix)) {
        throw PrefixTables.overlap(after, other);
      }
    }
    after.indexes().forEach(index -> check(index, layout));
  }

  static void check(Index index, HashLayout layout) {
    KeyPart first = index.parts().getFirst();
    if (index.isPrimary()
        && (index.parts().size() > 1
            || first.field() != 0
            || first.collation().id() != Collation.NONE.id())) {
      throw index.refuseDefinition(
          "the primary key of a table over keys must be its first column, with no collation");
    } else if (!(index.type().method instanceof OrderedMethod)
        || index.functionId() != 0
        || index.expires()) {
      throw index.refuseDefinition(
          "a table over keys can have only TREE and HASH indexes, without 'func' or 'expires'");
    } else if (index.parts().stream().anyMatch(part -> part.field() >= layout.columnCount())) {
      throw index.refuseDefinition("a table over keys has no fields beyond its format");
    } else if (index.parts().stream()
        .anyMatch(part -> !part.isNullable() && layout.isOptional(part.field()))) {
      throw index.refuseDefinition(
          "in a table over keys a part must be nullable if its column is, since the field may expire");
    } else if (index.id() == RowTrees.DEADLINES) {
      throw index.refuseDefinition("index id too big");
    }
  }
}
