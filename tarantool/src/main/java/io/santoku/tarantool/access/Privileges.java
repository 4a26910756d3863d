package io.santoku.tarantool.access;

import io.santoku.engine.lock.LockSet;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.KeyAccess;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.Messages;
import io.santoku.network.user.KeyPermissions;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Knows every user's [Rights]. Thread-safe.
///
/// Any write that bears on rights makes a new [Schema], so they are read once for each.
public final class Privileges {
  private static final List<Integer> SOURCES =
      List.of(
          SystemSpaces.USER,
          SystemSpaces.PRIV,
          SystemSpaces.SPACE,
          SystemSpaces.SEQUENCE,
          SystemSpaces.FUNC);

  private final Catalog catalog;
  private final Users users;
  private final Accounts accounts;
  private final Map<Integer, Rights> latestByUser = new ConcurrentHashMap<>();

  public Privileges(Catalog catalog, Users users) {
    this.catalog = catalog;
    this.users = users;
    this.accounts = new Accounts(users);
  }

  public Accounts accounts() {
    return accounts;
  }

  /// Makes the server's users follow the stored ones. It is the catalog's
  /// [dependent][Catalog#setDependent].
  public void load(Spaces spaces) {
    if (spaces.row(SystemSpaces.PRIV, 0) == null && !catalog.store().isFollower()) {
      FirstGrants.writeForStore(spaces);
    }
    // A shard may lag behind the home store, whose users are the server's.
    if (!catalog.isOfShard()) {
      accounts.load(spaces);
    }
  }

  /// For dynamic transactions. It follows every change of the user's rights, and may be kept.
  public SpaceAccess accessFor(Spaces spaces, int userId) {
    return new LiveAccess(spaces, userId);
  }

  /// What a client adds to its rights to spaces. The user is null unless it has logged in.
  public KeyAccess keysOf(@Nullable User loggedIn) {
    return new KeyPermissions(users, loggedIn);
  }

  /// For a dynamic transaction, or one that has [the locks][#addLocks].
  public Rights rightsOf(Spaces spaces, int userId) {
    Schema schema = spaces.schema();
    Rights rights = known(schema, userId);
    if (rights == null) {
      rights = new Rights(spaces, schema, userId);
      latestByUser.put(userId, rights);
    }
    return rights;
  }

  /// Null if they have yet to be read.
  public @Nullable Rights known(Schema schema, int userId) {
    Rights rights = latestByUser.get(userId);
    return rights != null && rights.areFor(schema) ? rights : null;
  }

  public void addLocks(Schema schema, LockSet locks) {
    SOURCES.forEach(id -> catalog.addLocks(schema, id, false, locks));
  }

  /// It needs no right to write `_user`. For a dynamic transaction.
  public void setOwnPassword(Spaces spaces, int userId, byte[] password) {
    Rights rights = rightsOf(spaces, userId);
    rights.check(Privilege.ALTER, new Target(ObjectType.USER, userId), rights.userName());
    Row row = Objects.requireNonNull(spaces.row(SystemSpaces.USER, 0, userId));
    byte[] changed =
        Messages.tuple(userId, row.id(1), row.text(2), row.text(3), Accounts.authOf(password));
    Space users = spaces.schema().space(SystemSpaces.USER);
    runWith(
        accessFor(spaces, SystemSpaces.ADMIN),
        spaces,
        () -> spaces.writer().replace(users, changed));
  }

  /// Runs the server's own writes.
  static void unchecked(Spaces spaces, Runnable writes) {
    runWith(SpaceAccess.UNRESTRICTED, spaces, writes);
  }

  private static void runWith(SpaceAccess borrowed, Spaces spaces, Runnable writes) {
    SpaceAccess access = spaces.access();
    spaces.setAccess(borrowed);
    try {
      writes.run();
    } finally {
      spaces.setAccess(access);
    }
  }

  private final class LiveAccess implements SpaceAccess {
    private final Spaces spaces;
    private final int userId;

    LiveAccess(Spaces spaces, int userId) {
      this.spaces = spaces;
      this.userId = userId;
    }

    @Override
    public int userId() {
      return userId;
    }

    @Override
    public void checkRead(Space space) {
      rights().checkRead(space);
    }

    @Override
    public void checkWrite(Space space) {
      rights().checkWrite(space);
    }

    @Override
    public void checkSchemaChange(Space system, @Nullable Row old, @Nullable Row replacement) {
      new SchemaGuard(spaces, rights(), accounts, old, replacement).check(system);
    }

    @Override
    public void checkSequence(int sequenceId, String name) {
      rights().checkSequence(sequenceId, name);
    }

    @Override
    public boolean shows(Space view, byte[] row) {
      return rights().shows(view, row);
    }

    private Rights rights() {
      return rightsOf(spaces, userId);
    }
  }
}
