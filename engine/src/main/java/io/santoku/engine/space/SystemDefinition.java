package io.santoku.engine.space;

import io.santoku.engine.Store;
import io.santoku.engine.space.SystemSpaces.Layout;
import io.santoku.engine.tuple.Messages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// The rows that define a system space or its view, and what they come to. Immutable, and the same
/// for every store, so a JVM works it out once.
final class SystemDefinition {
  static final List<SystemDefinition> ALL = all();

  final byte[] spaceRow;
  final List<byte[]> indexRows;
  private final boolean isView;
  private final Row row;
  private final List<FieldDefinition> fields;
  private final List<Index> indexes;

  private SystemDefinition(Layout layout, int id) {
    this.spaceRow = spaceRow(layout, id);
    this.indexRows = List.copyOf(indexRows(layout, id));
    this.isView = id == layout.viewId();
    this.row = Row.of(spaceRow);
    this.fields = Definitions.readFields(row);
    this.indexes =
        indexRows.stream()
            .map(index -> Definitions.readIndex(row.text(2), Row.of(index), _ -> Collation.NONE))
            .toList();
  }

  /// By id.
  static Map<Integer, Space> spacesOf(Store store, boolean withViews) {
    var spaces = new HashMap<Integer, Space>();
    for (SystemDefinition each : ALL) {
      if (withViews || !each.isView) {
        var space = new Space(store, each.row, each.fields, each.indexes, null, SqlRules.NONE);
        spaces.put(space.id(), space);
      }
    }
    return spaces;
  }

  private static List<SystemDefinition> all() {
    var all = new ArrayList<SystemDefinition>();
    for (Layout layout : SystemSpaces.LAYOUTS) {
      all.add(new SystemDefinition(layout, layout.id()));
      if (layout.viewId() != SystemSpaces.NO_VIEW) {
        all.add(new SystemDefinition(layout, layout.viewId()));
      }
    }
    return List.copyOf(all);
  }

  private static byte[] spaceRow(Layout layout, int id) {
    var format = new ArrayList<Map<String, Object>>();
    for (String field : layout.format().split(" ", -1)) {
      String[] nameAndType = field.split(":", -1);
      var options =
          new TreeMap<String, Object>(Map.of("name", nameAndType[0], "type", nameAndType[1]));
      if (nameAndType.length > 2) {
        options.put("is_nullable", true);
      }
      format.add(options);
    }
    boolean isView = id == layout.viewId();
    return Messages.tuple(
        id,
        SystemSpaces.ADMIN,
        isView ? "_v" + layout.name().substring(1) : layout.name(),
        isView ? "sysview" : "memtx",
        0,
        Map.of(),
        format);
  }

  private static List<byte[]> indexRows(Layout layout, int spaceId) {
    String[] fields = layout.format().split(" ", -1);
    String[] indexes = layout.indexes().split(", ", -1);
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
