package io.santoku.tarantool.access;

import io.santoku.engine.space.Row;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import org.jspecify.annotations.Nullable;

/// One object, or every object of a type.
record Target(ObjectType type, int id) {
  private static final int EVERY = -1;

  static final Target UNIVERSE = every(ObjectType.UNIVERSE);

  static Target every(ObjectType type) {
    return new Target(type, EVERY);
  }

  /// Of a row of `_priv`, where an empty string stands for every object.
  static Target ofGrant(Row grant) {
    ObjectType type = ObjectType.labelled(grant.text(2));
    return type == ObjectType.UNIVERSE || grant.text(3).isEmpty()
        ? every(type)
        : new Target(type, grant.id(3));
  }

  boolean isOneObject() {
    return id != EVERY;
  }

  /// Null if there is no such object.
  @Nullable Row definition(Spaces spaces) {
    Row row = isOneObject() ? spaces.row(type.definingSpace, 0, id) : null;
    return row == null
            || (type.definingSpace == SystemSpaces.USER && ObjectType.ofAccount(row) != type)
        ? null
        : row;
  }
}
