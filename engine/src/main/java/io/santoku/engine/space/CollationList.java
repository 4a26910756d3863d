package io.santoku.engine.space;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The rows of `_collation` at one moment. Immutable. A collation is made when it is asked for.
final class CollationList {
  private final Collations made;
  private final Map<Integer, Row> byId = new HashMap<>();
  private final Map<String, Row> byName = new HashMap<>();

  CollationList(Collations made, List<Row> rows) {
    this.made = made;
    for (Row row : rows) {
      byId.put(row.id(0), row);
      byName.put(row.text(1), row);
    }
  }

  static CollationList read(Spaces spaces) {
    return new CollationList(spaces.catalog.collations, spaces.rows(SystemSpaces.COLLATION, 0));
  }

  @Nullable Collation find(int id) {
    return id == Collation.NONE.id() ? Collation.NONE : of(byId.get(id));
  }

  @Nullable Collation find(String name) {
    return name.equals(Collation.NONE.name()) ? Collation.NONE : of(byName.get(name));
  }

  List<String> names() {
    return new TreeMap<>(byId).values().stream().map(row -> row.text(1)).toList();
  }

  private @Nullable Collation of(@Nullable Row row) {
    return row == null ? null : made.of(row);
  }
}
