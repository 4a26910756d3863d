package io.santoku.tarantool.box;

import io.santoku.engine.space.CheckConstraint;
import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.KeyPart;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.Messages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/// Tells Lua how the schema differs from when it last asked, in the shape of its objects.
final class SchemaMirror {
  private Map<Integer, Space> told = Map.of();

  /// A map of the `ids` of all spaces, and those that are newly `defined`, or else all of them.
  @SuppressWarnings("ReferenceEquality") // A space that has not changed is the same object.
  byte[] changes(Schema schema, boolean wantsAll) {
    Map<Integer, Space> before = wantsAll ? Map.of() : told;
    told = schema.spaces().stream().collect(Collectors.toMap(Space::id, space -> space));
    var defined =
        told.values().stream()
            .filter(space -> before.get(space.id()) != space)
            .map(SchemaMirror::describe)
            .toList();
    return Messages.encode(Map.of("ids", List.copyOf(told.keySet()), "defined", defined));
  }

  private static Map<String, Object> describe(Space space) {
    return Map.of(
        "space",
            Map.of(
                "id", space.id(),
                "name", space.name(),
                "engine", space.isView() ? "sysview" : "memtx",
                "field_count", space.format().exactCount(),
                "temporary", space.isTemporary(),
                "is_local", Objects.equals(space.options().get("group_id"), 1L),
                "is_sync", false,
                "enabled", !space.indexes().isEmpty()),
        "field_names", space.fields().stream().map(FieldDefinition::name).toList(),
        "checks", space.checks().stream().map(check -> describe(space, check)).toList(),
        "indexes", space.indexes().stream().map(index -> describe(space, index)).toList());
  }

  private static Map<String, Object> describe(Space space, CheckConstraint check) {
    return Map.of(
        "space_id", space.id(),
        "name", check.name(),
        "expr", check.code(),
        "is_enabled", check.isEnabled());
  }

  private static Map<String, Object> describe(Space space, Index index) {
    var fields =
        new HashMap<String, Object>(
            Map.of(
                "id", index.id(),
                "space_id", space.id(),
                "name", index.name(),
                "type", index.type().name(),
                "parts", index.parts().stream().map(SchemaMirror::describe).toList()));
    switch (index.type().name()) {
      case "RTREE" ->
          fields.put(
              "dimension", index.options().get("dimension") instanceof Long given ? given : 2L);
      case "BITSET" -> {}
      default -> fields.put("unique", index.isUnique());
    }
    if (index.functionId() != 0) {
      fields.put("func", Map.of("fid", index.functionId()));
    }
    Space.AutoIncrement auto = space.autoIncrement();
    if (auto != null && index.isPrimary()) {
      fields.put("sequence_id", auto.sequenceId());
      fields.put("sequence_fieldno", auto.field() + 1);
      index.parts().stream()
          .filter(part ->
              part.field() == auto.field()
                  && part.path().equals(auto.path())
                  && !part.pathText().isEmpty())
          .forEach(part -> fields.put("sequence_path", part.pathText()));
    }
    return fields;
  }

  private static Map<String, Object> describe(KeyPart part) {
    var fields =
        new HashMap<String, Object>(
            Map.of(
                "fieldno",
                part.field() + 1,
                "type",
                part.type().label(),
                "is_nullable",
                part.isNullable()));
    if (!part.pathText().isEmpty()) {
      fields.put("path", part.pathText());
    }
    if (part.collation().id() != 0) {
      fields.put("collation", part.collation().name());
    }
    return fields;
  }
}
