package io.santoku.server;

import io.santoku.engine.space.KeyAccess;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.redis.RedisDoor;
import io.santoku.sql.run.ApplicationLane;
import io.santoku.sql.run.Clearance;
import io.santoku.sql.run.Identity;
import io.santoku.sql.run.Requester;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.tarantool.access.Rights;
import io.santoku.tarantool.app.Caller;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The sender of a statement, at a store to which it has no connection. It has the rights there
/// that its door would give it.
final class DistantRequester implements Requester {
  private final SpaceService spaces;
  private final RedisDoor redis;
  private final Identity identity;
  private final SqlSession session;
  private final @Nullable User loggedIn;

  /// Null unless it has come through the Redis door.
  private final @Nullable Clearance clearance;

  DistantRequester(ClusterSql.Site site, Users users, Identity identity, SqlSession session) {
    this.spaces = site.spaces();
    this.redis = site.redis();
    this.identity = identity;
    this.session = session;
    String login = identity.login();
    this.loggedIn = login == null ? null : users.find(login);
    // One whom this node does not know must not pass for the default user.
    if (login != null && loggedIn == null) {
      throw ErrorCode.NO_SUCH_USER.with(login);
    }
    this.clearance =
        identity.kind() == Identity.Kind.ACL
            ? redis.state().access().clearanceOf(Objects.requireNonNull(loggedIn))
            : null;
  }

  @Override
  public SqlSession session() {
    return session;
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public @Nullable SpaceAccess knownAccess(Schema schema) {
    if (clearance != null) {
      return spaces.knownAccess(clearance, schema);
    }
    Rights rights = spaces.privileges().known(schema, identity.userId());
    return rights == null ? null : rights.withKeys(keys());
  }

  @Override
  public SpaceAccess access(Spaces data) {
    if (clearance != null) {
      return spaces.access(clearance, data);
    }
    spaces.privileges().rightsOf(data, identity.userId());
    return spaces.privileges().accessFor(data, identity.userId()).withKeys(keys());
  }

  @Override
  public boolean isPaused(boolean writes) {
    return redis.state().pause().holdsBack(writes);
  }

  @Override
  public boolean hasLeft() {
    return false;
  }

  @Override
  public boolean hasStoppedSending() {
    return false;
  }

  @Override
  public @Nullable ApplicationLane application() {
    long id = identity.sessionId();
    return clearance != null
        ? spaces.application(clearance, id, identity.peer())
        : spaces.application(
            new Caller(id, identity.userId(), identity.peer()).as(identity.userId(), loggedIn));
  }

  private KeyAccess keys() {
    return identity.kind() == Identity.Kind.APPLICATION
        ? SpaceAccess.UNRESTRICTED
        : spaces.privileges().keysOf(loggedIn);
  }
}
