package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.FieldType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads the rows that define a space, and refuses those that make no sense.
final class Definitions {
  private static final int MAX_INDEXES = 128;
  private static final int MAX_PARTS = 255;
  private static final int MAX_INDEXED_FIELD = Short.MAX_VALUE;

  /// Those after `expires` are Tarantool's own, and have no effect.
  private static final Set<String> INDEX_OPTIONS =
      Set.of(
          "unique",
          "func",
          "dimension",
          "distance",
          "expires",
          "hint",
          "lsn",
          "sql",
          "bloom_fpr",
          "page_size",
          "range_size",
          "run_count_per_level",
          "run_size_ratio");

  private static final Set<String> PART_OPTIONS =
      Set.of("field", "type", "path", "collation", "is_nullable", "nullable_action", "sort_order");

  private Definitions() {}

  /// From its row in `_space`, and whatever the other system spaces now say of it.
  static Space read(Spaces spaces, Row row) {
    int id = row.id(0);
    List<Index> indexes =
        spaces.rows(SystemSpaces.INDEX, 0, id).stream()
            .map(index -> readIndex(spaces, row.text(2), index))
            .toList();
    Row link = spaces.row(SystemSpaces.SPACE_SEQUENCE, 0, id);
    var auto =
        link == null
            ? null
            : new Space.AutoIncrement(link.id(1), link.id(3), pathOf(link.text(4), 0));
    return new Space(
        spaces.catalog.store, row, readFields(row), indexes, auto, SqlRules.read(spaces, id));
  }

  static List<FieldDefinition> readFields(Row space) {
    var fields = new ArrayList<FieldDefinition>();
    for (Object field : space.list(6)) {
      String which = "field " + (fields.size() + 1);
      if (!(field instanceof Map<?, ?> options)) {
        throw ErrorCode.CREATE_SPACE.with(space.text(2), which + " is not map");
      }
      if (!(options.get("name") instanceof String name)) {
        throw ErrorCode.CREATE_SPACE.with(space.text(2), which + " name is not specified");
      }
      FieldType type =
          options.get("type") instanceof String label ? FieldType.named(label) : FieldType.ANY;
      if (type == null) {
        throw ErrorCode.CREATE_SPACE.with(space.text(2), which + " has unknown field type");
      }
      fields.add(
          new FieldDefinition(
              Identifiers.checked(name),
              type,
              Boolean.TRUE.equals(options.get("is_nullable")),
              options));
    }
    return List.copyOf(fields);
  }

  static Index readIndex(Spaces spaces, String spaceName, Row row) {
    return readIndex(
        spaceName,
        row,
        id -> {
          Row collation = spaces.row(SystemSpaces.COLLATION, 0, id);
          if (collation == null) {
            throw ErrorCode.WRONG_INDEX_OPTIONS.with(1, "collation was not found by ID");
          }
          return spaces.catalog.collations.of(collation);
        });
  }

  static Index readIndex(String spaceName, Row row, LongFunction<Collation> collations) {
    String name = Identifiers.checked(row.text(2));
    IndexType type =
        Arrays.stream(IndexType.values())
            .filter(each -> each.name().equalsIgnoreCase(row.text(3)))
            .findAny()
            .orElseThrow(() -> ErrorCode.INDEX_TYPE.with(name, spaceName));
    var parts = new ArrayList<KeyPart>();
    for (Object part : row.list(5)) {
      parts.add(readPart(part, parts.size() + 1, collations));
    }
    Map<?, ?> options = row.map(4);
    requireKnown(options, INDEX_OPTIONS, 4);
    int functionId = options.get("func") instanceof Long id ? id.intValue() : 0;
    var index =
        new Index(
            row.id(1),
            name,
            spaceName,
            type,
            !Boolean.FALSE.equals(options.get("unique")),
            List.copyOf(parts),
            functionId,
            options);
    check(index);
    return index;
  }

  private static KeyPart readPart(
      @Nullable Object given, int number, LongFunction<Collation> collations) {
    Map<?, ?> part =
        switch (given) {
          case Map<?, ?> map -> map;
          case List<?> pair -> readPair(pair);
          case null, default -> throw ErrorCode.WRONG_INDEX_PARTS.with("expected an array");
        };
    requireKnown(part, PART_OPTIONS, number);
    if (!(part.get("field") instanceof Long field) || field < 0) {
      throw ErrorCode.WRONG_INDEX_OPTIONS.with(number, "index part: 'field' must be unsigned");
    }
    FieldType type = part.get("type") instanceof String label ? FieldType.named(label) : null;
    if (type == null) {
      throw given instanceof Map
          ? ErrorCode.WRONG_INDEX_OPTIONS.with(number, "index part: unknown field type")
          : ErrorCode.WRONG_INDEX_PARTS.with("unknown field type");
    }
    Collation collation =
        part.get("collation") instanceof Long id ? collations.apply(id) : Collation.NONE;
    if (collation.id() != 0 && type != FieldType.STRING && type != FieldType.SCALAR) {
      throw ErrorCode.WRONG_INDEX_OPTIONS.with(
          number, "collation is reasonable only for string and scalar parts");
    }
    if (part.containsKey("path") && !(part.get("path") instanceof String)) {
      throw ErrorCode.WRONG_INDEX_OPTIONS.with(number, "'path' must be string");
    }
    if (part.containsKey("is_nullable") && !(part.get("is_nullable") instanceof Boolean)) {
      throw ErrorCode.WRONG_INDEX_OPTIONS.with(number, "'is_nullable' must be boolean");
    }
    if (part.get("nullable_action") instanceof String action
        && action.equals("none") != Boolean.TRUE.equals(part.get("is_nullable"))) {
      throw ErrorCode.WRONG_INDEX_OPTIONS.with(
          number, "index part: conflicting nullability and nullable action properties");
    }
    String path = part.get("path") instanceof String text ? text : "";
    return new KeyPart(
        (int) Math.min(field, Integer.MAX_VALUE),
        pathOf(path, number),
        path,
        type,
        Boolean.TRUE.equals(part.get("is_nullable")),
        collation);
  }

  /// A part in the older form, `{field, type}`.
  private static Map<?, ?> readPair(List<?> pair) {
    if (pair.isEmpty()) {
      throw ErrorCode.WRONG_INDEX_PARTS.with("expected a non-empty array");
    } else if (pair.size() < 2) {
      throw ErrorCode.WRONG_INDEX_PARTS.with("a field type is missing");
    } else if (!(pair.get(0) instanceof Long field)) {
      throw ErrorCode.WRONG_INDEX_PARTS.with("field id must be an integer");
    } else if (!(pair.get(1) instanceof String type)) {
      throw ErrorCode.WRONG_INDEX_PARTS.with("field type must be a string");
    } else {
      return Map.of("field", field, "type", type);
    }
  }

  private static void requireKnown(Map<?, ?> options, Set<String> known, int number) {
    for (Object name : options.keySet()) {
      if (!known.contains(String.valueOf(name))) {
        throw ErrorCode.WRONG_INDEX_OPTIONS.with(number, "unexpected option '" + name + "'");
      }
    }
  }

  private static FieldPath pathOf(String text, int partNumber) {
    try {
      FieldPath path = FieldPath.parse(text);
      if (Collections.frequency(path.steps(), new FieldPath.EveryElement()) > 1) {
        throw ErrorCode.WRONG_INDEX_OPTIONS.with(
            partNumber, "no more than one array index placeholder [*] is allowed in JSON path");
      }
      return path;
    } catch (FieldPath.SyntaxException wrong) {
      throw ErrorCode.WRONG_INDEX_OPTIONS.with(partNumber, "invalid path");
    }
  }

  private static void check(Index index) {
    List<KeyPart> parts = index.parts();
    if (index.id() >= MAX_INDEXES) {
      throw index.refuseDefinition("index id too big");
    } else if (parts.isEmpty() || parts.size() > MAX_PARTS) {
      throw index.refuseDefinition(
          parts.isEmpty() ? "part count must be positive" : "too many key parts");
    } else if (parts.stream().anyMatch(part -> part.field() > MAX_INDEXED_FIELD)) {
      throw index.refuseDefinition("field no is too big");
    } else if (parts.stream().map(part -> List.of(part.field(), part.path())).distinct().count()
        < parts.size()) {
      throw index.refuseDefinition("same key part is indexed twice");
    } else if (parts.stream()
            .filter(part -> part.path().isMultikey())
            .map(Definitions::arrayOf)
            .distinct()
            .count()
        > 1) {
      throw ErrorCode.WRONG_INDEX_OPTIONS.with(parts.size(), "incompatable multikey index path");
    }
    if (index.isPrimary()) {
      checkPrimary(index);
    }
    if (index.functionId() != 0 && parts.stream().anyMatch(part -> !part.pathText().isEmpty())) {
      throw ErrorCode.UNSUPPORTED.with("Functional index", "json paths");
    }
    if (index.functionId() != 0
        && !IntStream.range(0, parts.size()).allMatch(i -> parts.get(i).field() == i)) {
      throw ErrorCode.FUNC_INDEX_PARTS.with(
          "key part numbers must be sequential and first part number must be 1");
    }
    index.type().method.checkDefinition(index);
    TupleExpiry.checkDefinition(index);
  }

  private static void checkPrimary(Index index) {
    if (!index.isUnique()) {
      throw index.refuseDefinition("primary key must be unique");
    } else if (index.isMultikey()) {
      throw index.refuseDefinition("primary key cannot be multikey");
    } else if (index.functionId() != 0) {
      throw index.refuseDefinition("primary key can not use a function");
    } else if (index.parts().stream().anyMatch(KeyPart::isNullable)) {
      throw ErrorCode.NULLABLE_PRIMARY.with(index.spaceName());
    }
  }

  private static List<?> arrayOf(KeyPart part) {
    List<FieldPath.Step> steps = part.path().steps();
    return List.of(part.field(), steps.subList(0, steps.indexOf(new FieldPath.EveryElement())));
  }
}
