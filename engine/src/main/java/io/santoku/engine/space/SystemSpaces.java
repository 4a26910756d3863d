package io.santoku.engine.space;

import io.santoku.engine.Store;
import io.santoku.engine.tuple.Messages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;

/// The spaces that hold the schema, with Tarantool's ids, formats and first rows.
public final class SystemSpaces {
  public static final int SCHEMA = 272;
  public static final int COLLATION = 276;
  public static final int SPACE = 280;
  public static final int SEQUENCE = 284;
  public static final int SEQUENCE_DATA = 285;
  public static final int INDEX = 288;
  public static final int FUNC = 296;
  public static final int USER = 304;
  public static final int PRIV = 312;
  public static final int CLUSTER = 320;
  public static final int TRIGGER = 328;
  public static final int TRUNCATE = 330;
  public static final int SPACE_SEQUENCE = 340;
  public static final int FK_CONSTRAINT = 356;
  public static final int CK_CONSTRAINT = 364;
  public static final int FUNC_INDEX = 372;

  public static final int GUEST = 0;
  public static final int ADMIN = 1;
  public static final int PUBLIC_ROLE = 2;
  public static final int REPLICATION_ROLE = 3;
  public static final int SUPER_ROLE = 31;

  static final int SPACE_VIEW = 281;

  private static final int FIRST_ID = 256;
  private static final int LAST_ID = 511;
  private static final int NO_VIEW = 0;
  private static final String BY_ID_OWNER_AND_NAME = "primary 0, owner* 1, name 2";

  /// @param format `name:type` or `name:type:nullable` for each field
  /// @param indexes by id, each a name, with `*` unless it is unique, and fields; `-` for none
  private record Layout(int id, int viewId, String name, String format, String indexes) {}

  private static final List<Layout> LAYOUTS =
      List.of(
          new Layout(SCHEMA, NO_VIEW, "_schema", "key:string value:any:nullable", "primary 0"),
          new Layout(
              COLLATION,
              277,
              "_collation",
              "id:unsigned name:string owner:unsigned type:string locale:string opts:map",
              "primary 0, name 1"),
          new Layout(
              SPACE,
              SPACE_VIEW,
              "_space",
              "id:unsigned owner:unsigned name:string engine:string field_count:unsigned flags:map format:array",
              BY_ID_OWNER_AND_NAME),
          new Layout(
              SEQUENCE,
              286,
              "_sequence",
              "id:unsigned owner:unsigned name:string step:integer min:integer max:integer start:integer cache:integer cycle:boolean",
              BY_ID_OWNER_AND_NAME),
          new Layout(
              SEQUENCE_DATA, NO_VIEW, "_sequence_data", "id:unsigned value:integer", "primary 0"),
          new Layout(
              INDEX,
              289,
              "_index",
              "id:unsigned iid:unsigned name:string type:string opts:map parts:array",
              "primary 0 1, -, name 0 2"),
          new Layout(
              FUNC,
              297,
              "_func",
              "id:unsigned owner:unsigned name:string setuid:unsigned language:string body:string routine_type:string param_list:array returns:string aggregate:string sql_data_access:string is_deterministic:boolean is_sandboxed:boolean is_null_call:boolean exports:array opts:map comment:string created:string last_altered:string",
              BY_ID_OWNER_AND_NAME),
          new Layout(
              USER,
              305,
              "_user",
              "id:unsigned owner:unsigned name:string type:string auth:map",
              BY_ID_OWNER_AND_NAME),
          new Layout(
              PRIV,
              313,
              "_priv",
              "grantor:unsigned grantee:unsigned object_type:string object_id:scalar privilege:unsigned",
              "primary 1 2 3, owner* 0, object* 2 3"),
          new Layout(CLUSTER, NO_VIEW, "_cluster", "id:unsigned uuid:string", "primary 0, uuid 1"),
          new Layout(
              TRIGGER,
              NO_VIEW,
              "_trigger",
              "name:string space_id:unsigned opts:map",
              "primary 0, space_id* 1"),
          new Layout(TRUNCATE, NO_VIEW, "_truncate", "id:unsigned count:unsigned", "primary 0"),
          new Layout(
              SPACE_SEQUENCE,
              NO_VIEW,
              "_space_sequence",
              "id:unsigned sequence_id:unsigned is_generated:boolean field:unsigned path:string",
              "primary 0, sequence* 1"),
          new Layout(
              FK_CONSTRAINT,
              NO_VIEW,
              "_fk_constraint",
              "name:string child_id:unsigned parent_id:unsigned is_deferred:boolean match:string on_delete:string on_update:string child_cols:array parent_cols:array",
              "primary 0 1, child_id* 1"),
          new Layout(
              CK_CONSTRAINT,
              NO_VIEW,
              "_ck_constraint",
              "space_id:unsigned name:string is_deferred:boolean language:string code:string is_enabled:boolean",
              "primary 0 1"),
          new Layout(
              FUNC_INDEX,
              NO_VIEW,
              "_func_index",
              "space_id:unsigned index_id:unsigned func_id:unsigned",
              "primary 0 1, fid* 2"));

  private SystemSpaces() {}

  static boolean includes(int spaceId) {
    return spaceId >= FIRST_ID && spaceId <= LAST_ID;
  }

  /// The space whose rows a view shows. Any other is its own source.
  public static int sourceOf(int spaceId) {
    return includes(spaceId)
        ? LAYOUTS.stream()
            .filter(layout -> layout.viewId == spaceId)
            .mapToInt(Layout::id)
            .findAny()
            .orElse(spaceId)
        : spaceId;
  }

  /// Without the views.
  static Map<Integer, Space> define(Store store) {
    var spaces = new HashMap<Integer, Space>();
    for (Layout layout : LAYOUTS) {
      Row row = Row.of(spaceRow(layout, layout.id));
      List<Index> indexes =
          indexRows(layout, layout.id).stream()
              .map(index -> Definitions.readIndex(layout.name, Row.of(index), _ -> Collation.NONE))
              .toList();
      spaces.put(
          layout.id,
          new Space(store, row, Definitions.readFields(row), indexes, null, SqlRules.NONE));
    }
    return spaces;
  }

  static void fillIfEmpty(Spaces spaces) {
    if (spaces.row(SCHEMA, 0, "version") != null) {
      return;
    }
    BiConsumer<Integer, byte[]> put =
        (id, row) -> spaces.writer.put(spaces.schema().space(id), row);
    for (Layout layout : LAYOUTS) {
      for (int id :
          layout.viewId == NO_VIEW ? List.of(layout.id) : List.of(layout.id, layout.viewId)) {
        put.accept(SPACE, spaceRow(layout, id));
        indexRows(layout, id).forEach(row -> put.accept(INDEX, row));
      }
    }
    BuiltInCollations.rows().forEach(row -> put.accept(COLLATION, row));
    put.accept(USER, Messages.tuple(GUEST, ADMIN, "guest", "user", Map.of()));
    put.accept(USER, Messages.tuple(ADMIN, ADMIN, "admin", "user", Map.of()));
    put.accept(USER, Messages.tuple(PUBLIC_ROLE, ADMIN, "public", "role", Map.of()));
    put.accept(USER, Messages.tuple(REPLICATION_ROLE, ADMIN, "replication", "role", Map.of()));
    put.accept(USER, Messages.tuple(SUPER_ROLE, ADMIN, "super", "role", Map.of()));
    put.accept(CLUSTER, Messages.tuple(1, UUID.randomUUID().toString()));
    put.accept(SCHEMA, Messages.tuple("cluster", UUID.randomUUID().toString()));
    put.accept(SCHEMA, Messages.tuple("max_id", LAST_ID));
    put.accept(SCHEMA, Messages.tuple("version", 2, 3, 1));
  }

  private static byte[] spaceRow(Layout layout, int id) {
    var format = new ArrayList<Map<String, Object>>();
    for (String field : layout.format.split(" ", -1)) {
      String[] nameAndType = field.split(":", -1);
      var options =
          new TreeMap<String, Object>(Map.of("name", nameAndType[0], "type", nameAndType[1]));
      if (nameAndType.length > 2) {
        options.put("is_nullable", true);
      }
      format.add(options);
    }
    boolean isView = id == layout.viewId;
    return Messages.tuple(
        id,
        ADMIN,
        isView ? "_v" + layout.name.substring(1) : layout.name,
        isView ? "sysview" : "memtx",
        0,
        Map.of(),
        format);
  }

  private static List<byte[]> indexRows(Layout layout, int spaceId) {
    String[] fields = layout.format.split(" ", -1);
    String[] indexes = layout.indexes.split(", ", -1);
    var rows = new ArrayList<byte[]>();
    for (int id = 0; id < indexes.length; id++) {
      String[] words = indexes[id].split(" ", -1);
      var parts =
          Arrays.stream(words)
              .skip(1)
              .map(Integer::valueOf)
              .map(field -> List.of(field, fields[field].split(":", -1)[1]))
              .toList();
      if (!parts.isEmpty()) {
        rows.add(
            Messages.tuple(
                spaceId,
                id,
                words[0].replace("*", ""),
                "tree",
                Map.of("unique", !words[0].endsWith("*")),
                parts));
      }
    }
    return rows;
  }
}
