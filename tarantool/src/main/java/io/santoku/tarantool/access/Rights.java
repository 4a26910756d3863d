package io.santoku.tarantool.access;

import io.santoku.engine.space.Row;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What one user may do under one [Schema]: its own grants, those of its roles, and what it owns.
/// Immutable, so checking needs no lock. It lets nobody change the schema; [SchemaGuard] does.
public final class Rights implements SpaceAccess {
  private static final int OWNER = 1;
  private static final int NAME = 2;
  private static final int FUNCTION_OPTIONS = 15;

  private final Schema schema;
  private final int userId;
  private final String userName;
  private final Map<Target, Integer> granted = new HashMap<>();
  private final Set<Integer> roles = new HashSet<>();
  private final Set<Target> owned = new HashSet<>();
  private final Map<String, Row> functionsByName = new HashMap<>();
  private final int universe;

  /// An account that does not exist may do nothing.
  Rights(Spaces spaces, Schema schema, int userId) {
    this.schema = schema;
    this.userId = userId;
    Row account = spaces.row(SystemSpaces.USER, 0, userId);
    this.userName = account == null ? Integer.toString(userId) : account.text(NAME);
    if (userId == SystemSpaces.ADMIN) {
      granted.put(Target.UNIVERSE, Privilege.ALL);
    } else if (account != null) {
      readGrants(spaces);
      // Owning adds nothing to a superuser's rights, and these are read at each change of schema.
      if (granted.getOrDefault(Target.UNIVERSE, 0) != Privilege.ALL) {
        readOwned(spaces);
      }
    }
    spaces.rows(SystemSpaces.FUNC, 0).forEach(row -> functionsByName.put(row.text(NAME), row));
    this.universe = granted.getOrDefault(Target.UNIVERSE, 0);
  }

  /// For a user that has no account, and so no grant.
  Rights(Schema schema, int userId, String userName) {
    this.schema = schema;
    this.userId = userId;
    this.userName = userName;
    this.universe = Privilege.BASIC;
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean areFor(Schema current) {
    return schema == current;
  }

  @Override
  public int userId() {
    return userId;
  }

  public String userName() {
    return userName;
  }

  public boolean isSuperuser() {
    return universe == Privilege.ALL;
  }

  /// Whether it may do nothing but look at the views.
  public boolean areEmpty() {
    return (universe & ~Privilege.BASIC) == 0
        && granted.keySet().stream()
            .allMatch(target ->
                switch (target.type()) {
                  case UNIVERSE, USER, ROLE -> true;
                  case SEQUENCE, FUNCTION -> false;
                  case SPACE -> FirstGrants.isPublic(target.id());
                });
  }

  /// Throws unless it has a privilege on the universe.
  public void check(Privilege privilege) {
    check(privilege, Target.UNIVERSE, "");
  }

  /// Throws unless it may call a function. Returns the id of the user as whom that runs.
  public int checkCall(String name) {
    Row function = functionsByName.get(name);
    if (function == null) {
      check(Privilege.EXECUTE, Target.every(ObjectType.FUNCTION), name);
      return userId;
    }
    check(Privilege.EXECUTE, new Target(ObjectType.FUNCTION, function.id(0)), name);
    boolean isSetuid = !function.fields().get(3).equals(0L);
    return isSetuid ? function.id(OWNER) : userId;
  }

  /// Which argument of a function is a shard key, from one; or zero if its options name none.
  public int keyArgumentOf(String name) {
    Row function = functionsByName.get(name);
    return function != null
            && function.fields().size() > FUNCTION_OPTIONS
            && function.map(FUNCTION_OPTIONS).get("key_argument") instanceof Long position
        ? Math.clamp(position, 0, Integer.MAX_VALUE)
        : 0;
  }

  @Override
  public void checkRead(Space space) {
    checkSpace(Privilege.READ, space);
  }

  @Override
  public void checkWrite(Space space) {
    checkSpace(Privilege.WRITE, space);
  }

  @Override
  public void checkSequence(int sequenceId, String name) {
    check(Privilege.WRITE, new Target(ObjectType.SEQUENCE, sequenceId), name);
  }

  @Override
  public void checkSchemaChange(Space system, @Nullable Row old, @Nullable Row replacement) {
    throw new IllegalStateException("a change of " + system.name() + " needs a SchemaGuard");
  }

  @Override
  public boolean shows(Space view, byte[] tuple) {
    int source = SystemSpaces.sourceOf(view.id());
    if (has(Privilege.READ, new Target(ObjectType.SPACE, source))) {
      return true;
    }
    Row row = Row.of(tuple);
    return switch (source) {
      case SystemSpaces.SPACE, SystemSpaces.INDEX -> knows(ObjectType.SPACE, row.id(0));
      case SystemSpaces.SEQUENCE -> knows(ObjectType.SEQUENCE, row.id(0));
      case SystemSpaces.FUNC -> knows(ObjectType.FUNCTION, row.id(0));
      case SystemSpaces.USER ->
          row.id(0) == userId || row.id(OWNER) == userId || roles.contains(row.id(0));
      case SystemSpaces.PRIV -> row.id(0) == userId || row.id(1) == userId;
      default -> source == SystemSpaces.COLLATION;
    };
  }

  void check(Privilege privilege, Target target, String name) {
    if (privilege != Privilege.SESSION && (universe & Privilege.USAGE.bit()) == 0) {
      throw denied(Privilege.USAGE.label(), Target.UNIVERSE, "");
    }
    if (!has(privilege, target)) {
      throw denied(privilege.label(), target, name);
    }
  }

  boolean has(Privilege privilege, Target target) {
    return (bitsOn(target) & privilege.bit()) != 0;
  }

  boolean owns(Target target) {
    return owned.contains(target);
  }

  boolean hasRole(int roleId) {
    return roles.contains(roleId);
  }

  /// Whether it would gain nothing by becoming the other.
  boolean include(Rights other) {
    return other.granted.entrySet().stream()
        .allMatch(grant -> (grant.getValue() & ~bitsOn(grant.getKey())) == 0);
  }

  BoxException denied(String action, Target target, String name) {
    return ErrorCode.ACCESS_DENIED.with(action, target.type().label(), name, userName);
  }

  private void checkSpace(Privilege privilege, Space space) {
    int wanted = privilege.bit() | Privilege.USAGE.bit();
    if ((universe & wanted) != wanted) {
      check(privilege, new Target(ObjectType.SPACE, space.id()), space.name());
    }
  }

  private boolean knows(ObjectType type, int id) {
    // A space cannot be executed, so that right on the universe shows none.
    int idle = Privilege.BASIC | (type == ObjectType.SPACE ? Privilege.EXECUTE.bit() : 0);
    return (bitsOn(new Target(type, id)) & ~idle) != 0;
  }

  private int bitsOn(Target target) {
    return universe
        | granted.getOrDefault(target, 0)
        | granted.getOrDefault(Target.every(target.type()), 0);
  }

  private void readGrants(Spaces spaces) {
    var grantees = new ArrayDeque<>(List.of(userId));
    while (!grantees.isEmpty()) {
      for (Row grant : spaces.rows(SystemSpaces.PRIV, 0, grantees.remove())) {
        Target target = Target.ofGrant(grant);
        int bits = (int) grant.integer(4) & Privilege.ALL;
        granted.merge(target, bits, (first, second) -> first | second);
        if (target.type() == ObjectType.ROLE
            && target.isOneObject()
            && (bits & Privilege.EXECUTE.bit()) != 0
            && roles.add(target.id())) {
          grantees.add(target.id());
        }
      }
    }
  }

  private void readOwned(Spaces spaces) {
    for (ObjectType type : List.of(ObjectType.SPACE, ObjectType.SEQUENCE, ObjectType.FUNCTION)) {
      spaces
          .rows(type.definingSpace, SystemSpaces.BY_OWNER, userId)
          .forEach(row -> owned.add(new Target(type, row.id(0))));
    }
    spaces
        .rows(SystemSpaces.USER, SystemSpaces.BY_OWNER, userId)
        .forEach(row -> owned.add(new Target(ObjectType.ofAccount(row), row.id(0))));
    owned.forEach(target -> granted.put(target, Privilege.ALL));
  }
}
