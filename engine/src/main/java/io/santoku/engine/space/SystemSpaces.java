package io.santoku.engine.space;

import java.util.List;

/// The spaces that hold the schema, with Tarantool's ids and formats.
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

  /// Indexes of the spaces that define spaces, sequences, functions and users. `_index` has the
  /// second too.
  public static final int BY_OWNER = 1;

  public static final int BY_NAME = 2;

  /// An index of `_priv`.
  public static final int BY_OBJECT = 2;

  static final int SPACE_VIEW = 281;
  static final int LAST_ID = 511;
  static final int NO_VIEW = 0;

  private static final int FIRST_ID = 256;
  private static final String BY_ID_OWNER_AND_NAME = "primary 0, owner* 1, name 2";

  /// @param format `name:type` or `name:type:nullable` for each field
  /// @param indexes by id, each a name, with `*` unless it is unique, and fields; `-` for none
  record Layout(int id, int viewId, String name, String format, String indexes) {}

  static final List<Layout> LAYOUTS =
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
}
