package io.santoku.sql.ddl;

import io.santoku.engine.space.Index;
import io.santoku.engine.space.IndexBuild;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Term;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// `CREATE INDEX` and `DROP INDEX`, and the indexes of keys.
final class Indexes {
  private final SystemRows rows;

  Indexes(SystemRows rows) {
    this.rows = rows;
  }

  static @Nullable Index find(Space table, String name) {
    return table.indexes().stream()
        .filter(index -> index.name().equals(name))
        .findAny()
        .orElse(null);
  }

  static Object[] row(Space table, int id, String name, boolean isUnique, List<?> parts) {
    return new Object[] {table.id(), id, name, "tree", Map.of("unique", isUnique), parts};
  }

  boolean create(Definition.CreateIndex index) {
    Space table = rows.schema().find(index.table());
    if (index.ifNotExists() && (table == null || find(table, index.name()) != null)) {
      return false;
    }
    add(index.table(), index.name(), false, index.isUnique(), index.parts());
    return true;
  }

  void add(String tableName, String name, boolean isPrimary, boolean isUnique, List<Term> key) {
    Steps steps = rows.steps();
    boolean takesSteps = rows.isLarge(rows.table(tableName)) && !isPrimary && steps.tryStart();
    Space table = rows.table(tableName);
    if (table.viewSql() != null) {
      throw ErrorCode.MODIFY_INDEX.with(name, tableName, "views can not be indexed");
    } else if (find(table, name) != null) {
      throw ErrorCode.INDEX_EXISTS_IN_SPACE.with(name, tableName);
    } else if (table.isSystem()) {
      throw ErrorCode.MODIFY_INDEX.with(name, tableName, "can't create index on system space");
    }
    int nextId = table.indexes().isEmpty() ? 1 : table.indexes().getLast().id() + 1;
    Object[] row =
        row(
            table,
            isPrimary ? 0 : nextId,
            name,
            isUnique,
            KeyColumn.parts(key, table, rows.schema()));
    IndexBuild build =
        takesSteps
            ? IndexBuild.begin(rows.spaces(), SystemSpaces.INDEX, Messages.tuple(row))
            : null;
    if (build == null) {
      rows.insert(SystemSpaces.INDEX, row);
    } else {
      steps.complete(build, () -> rows.insert(SystemSpaces.INDEX, row));
    }
  }

  boolean drop(Definition.DropIndex drop) {
    if (drop.ifExists() && rows.schema().find(drop.table()) == null) {
      return false;
    }
    boolean existed = delete(rows.table(drop.table()), drop.name());
    if (!existed && !drop.ifExists()) {
      throw ErrorCode.NO_SUCH_INDEX_NAME.with(drop.name(), drop.table());
    }
    return existed;
  }

  boolean delete(Space table, String name) {
    Index index = find(table, name);
    if (index != null) {
      rows.delete(SystemSpaces.FUNC_INDEX, 0, table.id(), index.id());
    }
    return rows.delete(SystemSpaces.INDEX, SystemSpaces.BY_NAME, table.id(), name);
  }
}
