package io.santoku.engine.space;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toUnmodifiableList;

import io.santoku.engine.tuple.ErrorCode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The spaces of a store at one moment. Immutable.
public final class Schema {
  private final int version;
  private final Map<Integer, Space> spaces;
  private final CollationList collations;
  private final Map<String, Space> spacesByName = new HashMap<>();
  private final Map<Integer, List<ForeignKey>> foreignKeysByParent;

  Schema(int version, Map<Integer, Space> spaces, CollationList collations) {
    this.version = version;
    this.spaces = spaces;
    this.collations = collations;
    var foreignKeys = new ArrayList<ForeignKey>();
    for (Space space : spaces.values()) {
      spacesByName.put(space.name(), space);
      foreignKeys.addAll(space.foreignKeys());
    }
    this.foreignKeysByParent =
        foreignKeys.stream().collect(groupingBy(ForeignKey::parentId, toUnmodifiableList()));
  }

  /// It differs after any change, and is not likely to be met again after a restart.
  public int version() {
    return version;
  }

  public Collection<Space> spaces() {
    return Collections.unmodifiableCollection(spaces.values());
  }

  public @Nullable Space find(long id) {
    return id == (int) id ? spaces.get((int) id) : null;
  }

  public @Nullable Space find(String name) {
    return spacesByName.get(name);
  }

  public Space space(long id) {
    Space space = find(id);
    if (space == null) {
      throw ErrorCode.NO_SUCH_SPACE.with(id);
    }
    return space;
  }

  /// Those that refer to a space, its own included.
  public List<ForeignKey> foreignKeysTo(int parentId) {
    return foreignKeysByParent.getOrDefault(parentId, List.of());
  }

  public @Nullable Collation findCollation(String name) {
    return collations.find(name);
  }

  /// By rising id.
  public List<String> collationNames() {
    return collations.names();
  }

  public Collation collation(int id) {
    Collation collation = collations.find(id);
    if (collation == null) {
      throw ErrorCode.NO_SUCH_COLLATION.with(id);
    }
    return collation;
  }

  Schema with(int newVersion, CollationList newCollations) {
    return new Schema(newVersion, spaces, newCollations);
  }

  CollationList collations() {
    return collations;
  }

  /// With a space replaced, or with null removed.
  Schema with(int newVersion, int id, @Nullable Space space) {
    var changed = new HashMap<>(spaces);
    changed.compute(id, (_, _) -> space);
    return new Schema(newVersion, changed, collations);
  }
}
