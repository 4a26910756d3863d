package io.santoku.tarantool.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.space.Row;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.sql.run.Clearance;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The rights on spaces of those who come through the Redis door. An unrestricted user is `admin`,
/// and any other has a [ClearedAccess]. Thread-safe.
public final class AclRights {
  /// The id of no account.
  private static final int NOBODY = Integer.MAX_VALUE;

  private record Known(Schema schema, Map<String, Rights> byName) {}

  private final Privileges privileges;
  private volatile @Nullable Known known;

  public AclRights(Privileges privileges) {
    this.privileges = privileges;
  }

  /// Null if they have yet to be [read][#access].
  public @Nullable SpaceAccess knownAccess(Clearance user, Schema schema) {
    if (user.isUnrestricted()) {
      Rights rights = privileges.known(schema, SystemSpaces.ADMIN);
      return rights == null ? null : rights.withKeys(SpaceAccess.UNRESTRICTED);
    }
    Rights rights = rightsUnder(schema).get(user.userName());
    return rights == null ? null : new ClearedAccess(user, rights, () -> schema);
  }

  /// For a dynamic transaction.
  public SpaceAccess access(Clearance user, Spaces spaces) {
    if (user.isUnrestricted()) {
      privileges.rightsOf(spaces, SystemSpaces.ADMIN);
      return privileges.accessFor(spaces, SystemSpaces.ADMIN).withKeys(SpaceAccess.UNRESTRICTED);
    }
    Rights rights =
        rightsUnder(spaces.schema()).computeIfAbsent(user.userName(), name -> read(name, spaces));
    return new ClearedAccess(
        user,
        rights.userId() == NOBODY ? rights : privileges.accessFor(spaces, rights.userId()),
        spaces::schema);
  }

  private Rights read(String aclName, Spaces spaces) {
    var name = new String(aclName.getBytes(ISO_8859_1), UTF_8);
    Row account = spaces.row(SystemSpaces.USER, SystemSpaces.BY_NAME, name);
    return account == null || ObjectType.ofAccount(account) != ObjectType.USER
        ? new Rights(spaces.schema(), NOBODY, name)
        : privileges.rightsOf(spaces, account.id(0));
  }

  @SuppressWarnings("ReferenceEquality")
  private Map<String, Rights> rightsUnder(Schema schema) {
    Known latest = known;
    if (latest == null || latest.schema != schema) {
      latest = new Known(schema, new ConcurrentHashMap<>());
      known = latest;
    }
    return latest.byName;
  }
}
