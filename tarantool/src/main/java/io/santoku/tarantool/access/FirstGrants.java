package io.santoku.tarantool.access;

import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.Messages;

/// The rows of `_priv` that a new store and a new user start with.
final class FirstGrants {
  private static final long EVERYTHING = 0xFFFF_FFFFL;

  private FirstGrants() {}

  /// Whether the role `public` starts with a privilege on a space.
  static boolean isPublic(int spaceId) {
    return spaceId == SystemSpaces.TRUNCATE || SystemSpaces.sourceOf(spaceId) != spaceId;
  }

  static void writeForStore(Spaces spaces) {
    grant(spaces, SystemSpaces.ADMIN, ObjectType.UNIVERSE, 0, EVERYTHING);
    grant(spaces, SystemSpaces.SUPER_ROLE, ObjectType.UNIVERSE, 0, EVERYTHING);
    grant(spaces, SystemSpaces.REPLICATION_ROLE, ObjectType.UNIVERSE, 0, Privilege.READ.bit());
    for (Space space : spaces.schema().spaces()) {
      if (isPublic(space.id())) {
        Privilege privilege = space.isView() ? Privilege.READ : Privilege.WRITE;
        grant(spaces, SystemSpaces.PUBLIC_ROLE, ObjectType.SPACE, space.id(), privilege.bit());
      }
    }
    writeForUser(spaces, SystemSpaces.GUEST);
  }

  static void writeForUser(Spaces spaces, int userId) {
    grant(spaces, userId, ObjectType.ROLE, SystemSpaces.PUBLIC_ROLE, Privilege.EXECUTE.bit());
    grant(spaces, userId, ObjectType.UNIVERSE, 0, Privilege.BASIC);
    if (userId != SystemSpaces.GUEST) {
      grant(spaces, userId, ObjectType.USER, userId, Privilege.ALTER.bit());
    }
  }

  private static void grant(Spaces spaces, int grantee, ObjectType type, int id, long bits) {
    spaces
        .writer()
        .replace(
            spaces.schema().space(SystemSpaces.PRIV),
            Messages.tuple(SystemSpaces.ADMIN, grantee, type.label(), id, bits));
  }
}
