package io.santoku.sql.ddl;

import io.santoku.engine.space.Row;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.parser.Parser;
import java.util.List;
import java.util.Objects;

/// Drops, empties and renames tables.
final class Tables {
  private static final int NAME = 2;

  private final SystemRows rows;

  Tables(SystemRows rows) {
    this.rows = rows;
  }

  /// A table over keys leaves its keys as they are.
  boolean drop(Definition.DropTable drop) {
    if (drop.ifExists() && rows.schema().find(drop.name()) == null) {
      return false;
    }
    Space table = rows.table(drop.name());
    int id = table.id();
    if (drop.isView() != (table.viewSql() != null)) {
      throw ErrorCode.DROP_SPACE.with(
          drop.name(), drop.isView() ? "use DROP TABLE" : "use DROP VIEW");
    } else if (rows.schema().foreignKeysTo(id).stream().anyMatch(key -> key.childId() != id)) {
      throw ErrorCode.DROP_SPACE.with(drop.name(), "other objects depend on it");
    }
    rows.delete(SystemSpaces.TRIGGER, 1, id);
    rows.delete(SystemSpaces.FK_CONSTRAINT, 1, id);
    rows.delete(SystemSpaces.CK_CONSTRAINT, 0, id);
    dropSequence(id);
    rows.delete(SystemSpaces.FUNC_INDEX, 0, id);
    rows.delete(SystemSpaces.INDEX, 0, id);
    rows.delete(SystemSpaces.TRUNCATE, 0, id);
    rows.delete(SystemSpaces.PRIV, SystemSpaces.BY_OBJECT, "space", id);
    return rows.delete(SystemSpaces.SPACE, 0, id);
  }

  void truncate(Definition.Truncate truncate) {
    Space table = rows.table(truncate.table());
    boolean isView = table.viewSql() != null;
    if (isView || !rows.schema().foreignKeysTo(table.id()).isEmpty()) {
      throw ErrorCode.SQL_EXECUTE.with(
          "can not truncate space '%s' because %s"
              .formatted(table.name(), isView ? "space is a view" : "other objects depend on it"));
    }
    Row earlier = rows.spaces().row(SystemSpaces.TRUNCATE, 0, table.id());
    long count = earlier == null ? 1 : earlier.integer(1) + 1;
    rows.replace(SystemSpaces.TRUNCATE, List.of(table.id(), count));
  }

  void rename(Definition.Rename rename, Parser parser) {
    rows.isNew(rename.newName(), false);
    Space table = rows.table(rename.table());
    if (table.viewSql() != null) {
      throw ErrorCode.ALTER_SPACE.with(table.name(), "view may not be altered");
    }
    Row row = Objects.requireNonNull(rows.spaces().row(SystemSpaces.SPACE, 0, table.id()));
    rows.set(SystemSpaces.SPACE, row, NAME, rename.newName());
    Triggers.followRename(rows, rows.table(rename.newName()), parser);
  }

  /// One that was not made for the table is only detached.
  private void dropSequence(int spaceId) {
    Row link = rows.spaces().row(SystemSpaces.SPACE_SEQUENCE, 0, spaceId);
    rows.delete(SystemSpaces.SPACE_SEQUENCE, 0, spaceId);
    if (link != null && link.flag(2)) {
      rows.delete(SystemSpaces.SEQUENCE_DATA, 0, link.id(1));
      rows.delete(SystemSpaces.PRIV, SystemSpaces.BY_OBJECT, "sequence", link.id(1));
      rows.delete(SystemSpaces.SEQUENCE, 0, link.id(1));
    }
  }
}
