package io.santoku.sql.ddl;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.sql.runtime.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The system spaces as one running statement sees them. It writes with its user's rights.
final class SystemRows {
  private static final int FEW_ROWS = 1000;

  private final Execution execution;
  private final Spaces spaces;

  SystemRows(Execution execution) {
    this.execution = execution;
    this.spaces = execution.spaces();
  }

  Spaces spaces() {
    return spaces;
  }

  Steps steps() {
    return new Steps(execution);
  }

  Schema schema() {
    return spaces.schema();
  }

  int owner() {
    return spaces.access().userId();
  }

  Space table(String name) {
    Space table = schema().find(name);
    if (table == null) {
      throw ErrorCode.NO_SUCH_SPACE.with(name);
    }
    return table;
  }

  /// Whether the tables' rows are on a cluster's shards, which judge a change by them afterwards.
  boolean areElsewhere() {
    Shard place = spaces.transaction().store().shard();
    return place != null && place.isHome();
  }

  /// Of those that are here.
  long countIn(Space table) {
    return table.indexes().isEmpty() || areElsewhere() ? 0 : spaces.size(table, table.index(0));
  }

  /// Whether going through its rows is worth doing in [Steps].
  boolean isLarge(Space table) {
    return countIn(table) > FEW_ROWS;
  }

  /// Whether a space of this name is to be made. Throws if there is one that may not be.
  boolean isNew(String name, boolean mayExist) {
    boolean exists = schema().find(name) != null;
    if (exists && !mayExist) {
      throw ErrorCode.SPACE_EXISTS.with(name);
    }
    return !exists;
  }

  /// Returns its id, which no space has had before.
  int createSpace(String name, String engine, Map<String, ?> options, List<?> format) {
    int id = Objects.requireNonNull(spaces.row(SystemSpaces.SCHEMA, 0, "max_id")).id(1) + 1;
    while (schema().find(id) != null) {
      id++;
    }
    replace(SystemSpaces.SCHEMA, List.of("max_id", id));
    insert(SystemSpaces.SPACE, id, owner(), name, engine, format.size(), options, format);
    return id;
  }

  void insert(int systemId, Object... fields) {
    spaces.writer().insert(schema().space(systemId), Messages.tuple(fields));
  }

  void replace(int systemId, List<?> fields) {
    spaces.writer().replace(schema().space(systemId), Messages.encode(fields));
  }

  /// Replaces one field of a row.
  void set(int systemId, Row row, int field, Object value) {
    var fields = new ArrayList<@Nullable Object>(row.fields());
    fields.set(field, value);
    replace(systemId, fields);
  }

  /// Deletes those whose key in an index starts so, from the last. Returns whether there were any:
  /// only then does it take the right to write.
  boolean delete(int systemId, int indexId, Object... key) {
    List<Row> rows = spaces.rows(systemId, indexId, key);
    for (Row row : rows.reversed()) {
      Space system = schema().space(systemId);
      Index primary = system.index(0);
      List<?> fields =
          primary.parts().stream().map(part -> row.fields().get(part.field())).toList();
      spaces.writer().delete(system, primary, Messages.encode(fields));
    }
    return !rows.isEmpty();
  }
}
