package io.santoku.server;

import static io.santoku.server.config.SqlSettings.SQL_MEMORY_LIMIT;
import static io.santoku.server.config.SqlSettings.SQL_TIME_LIMIT;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.server.config.Settings;
import io.santoku.sql.ddl.Dialect;
import io.santoku.sql.run.ApplicationLane;
import io.santoku.sql.run.Authority;
import io.santoku.sql.run.Clearance;
import io.santoku.sql.run.SqlService;
import io.santoku.sql.runtime.Limits;
import io.santoku.tarantool.access.AclRights;
import io.santoku.tarantool.access.Privileges;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.app.ProcedureLane;
import io.santoku.tarantool.app.Procedures;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The spaces, the rights on them, and SQL. A server makes it when something first asks for those,
/// and reads nothing until they are [opened][SqlService#open]. Thread-safe.
final class SpaceService implements Authority, AutoCloseable {
  /// The collector stops every thread for about as many milliseconds as statements hold megabytes.
  private static final long DEFAULT_MEMORY_BYTES = 512 << 20;

  private record Loaded(Catalog catalog, Privileges privileges, AclRights aclRights) {}

  private final Store store;
  private final Allocator allocator;
  private final Users users;
  private final SqlService sql;

  private volatile Limits limits = new Limits(0, 0);
  private volatile @Nullable Loaded loaded;
  private volatile @Nullable Procedures procedures;

  SpaceService(Settings settings, Store store, Allocator allocator, Users users) {
    this.store = store;
    this.allocator = allocator;
    this.users = users;
    this.sql = new SqlService(store, this::load, () -> limits);
    settings.follow(SQL_TIME_LIMIT, millis -> limits = new Limits(millis, limits.memoryBytes()));
    settings.follow(
        SQL_MEMORY_LIMIT, bytes -> limits = new Limits(limits.timeMillis(), fitToHeap(bytes)));
  }

  SqlService sql() {
    return sql;
  }

  /// It blocks. The data must have been loaded.
  void open() {
    try (Transaction transaction = store.newTransaction()) {
      transaction.beginDynamic();
      try {
        sql.open(transaction);
      } finally {
        transaction.commit();
      }
    }
  }

  /// Only once it is open.
  Catalog catalog() {
    return Objects.requireNonNull(loaded).catalog;
  }

  /// Only once it is open.
  Privileges privileges() {
    return Objects.requireNonNull(loaded).privileges;
  }

  void setApplication(Procedures application) {
    procedures = application;
  }

  @Override
  public @Nullable SpaceAccess knownAccess(Clearance user, Schema schema) {
    return Objects.requireNonNull(loaded).aclRights.knownAccess(user, schema);
  }

  @Override
  public SpaceAccess access(Clearance user, Spaces spaces) {
    return Objects.requireNonNull(loaded).aclRights.access(user, spaces);
  }

  @Override
  public @Nullable ApplicationLane application(Clearance user, long sessionId, String peer) {
    int userId = user.isUnrestricted() ? SystemSpaces.ADMIN : SystemSpaces.GUEST;
    // One who has just been deleted must not pass for the default user.
    User loggedIn = users.find(user.userName());
    return loggedIn == null
        ? null
        : application(new Caller(sessionId, userId, peer).as(userId, loggedIn));
  }

  /// Null if the store has none.
  @Nullable ApplicationLane application(Caller caller) {
    Procedures application = procedures;
    return application == null ? null : new ProcedureLane(application, caller);
  }

  @Override
  public void close() {
    sql.close();
  }

  private Catalog load(Transaction transaction) {
    var catalog = new Catalog(store, allocator);
    catalog.setDialect(new Dialect());
    var privileges = new Privileges(catalog, users);
    catalog.setDependent(privileges::load);
    try (var spaces = new Spaces(catalog, transaction)) {
      catalog.load(spaces);
    }
    loaded = new Loaded(catalog, privileges, new AclRights(privileges));
    return catalog;
  }

  /// What a statement holds is only estimated, and the collector needs room too.
  private static long fitToHeap(long wantedBytes) {
    long heapBytes = Runtime.getRuntime().maxMemory();
    return wantedBytes == 0
        ? Math.min(DEFAULT_MEMORY_BYTES, heapBytes / 3)
        : Math.min(wantedBytes, heapBytes / 2);
  }
}
