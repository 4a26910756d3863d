package io.santoku.engine.space;

import static io.santoku.engine.space.SystemSpaces.ADMIN;
import static io.santoku.engine.space.SystemSpaces.GUEST;
import static io.santoku.engine.space.SystemSpaces.PUBLIC_ROLE;
import static io.santoku.engine.space.SystemSpaces.REPLICATION_ROLE;
import static io.santoku.engine.space.SystemSpaces.SUPER_ROLE;

import io.santoku.engine.tuple.Messages;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;

/// What the system spaces of a new store hold, as in Tarantool.
final class FirstRows {
  private static final List<byte[]> COLLATION_TUPLES = List.copyOf(BuiltInCollations.rows());

  static final List<Row> COLLATIONS = COLLATION_TUPLES.stream().map(Row::of).toList();

  private FirstRows() {}

  /// Writes them unless `_schema` has its version. Returns whether they are now all that there is.
  static boolean writeIfAbsent(Spaces spaces) {
    if (spaces.row(SystemSpaces.SCHEMA, 0, "version") != null) {
      return false;
    }
    // A user may have deleted that row.
    boolean isNew = spaces.row(SystemSpaces.SPACE, 0, SystemSpaces.SPACE) == null;
    BiConsumer<Integer, List<byte[]>> put =
        (id, rows) -> spaces.writer.putAll(spaces.schema().space(id), rows);
    put.accept(
        SystemSpaces.SPACE, SystemDefinition.ALL.stream().map(each -> each.spaceRow).toList());
    put.accept(
        SystemSpaces.INDEX,
        SystemDefinition.ALL.stream().flatMap(each -> each.indexRows.stream()).toList());
    put.accept(SystemSpaces.COLLATION, COLLATION_TUPLES);
    put.accept(
        SystemSpaces.USER,
        List.of(
            Messages.tuple(GUEST, ADMIN, "guest", "user", Map.of()),
            Messages.tuple(ADMIN, ADMIN, "admin", "user", Map.of()),
            Messages.tuple(PUBLIC_ROLE, ADMIN, "public", "role", Map.of()),
            Messages.tuple(REPLICATION_ROLE, ADMIN, "replication", "role", Map.of()),
            Messages.tuple(SUPER_ROLE, ADMIN, "super", "role", Map.of())));
    put.accept(SystemSpaces.CLUSTER, List.of(Messages.tuple(1, UUID.randomUUID().toString())));
    put.accept(
        SystemSpaces.SCHEMA,
        List.of(
            Messages.tuple("cluster", UUID.randomUUID().toString()),
            Messages.tuple("max_id", SystemSpaces.LAST_ID),
            Messages.tuple("version", 2, 3, 1)));
    return isNew;
  }
}
