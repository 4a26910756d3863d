package io.santoku.redis.sql;

import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.network.Connection;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Pause;
import io.santoku.sql.run.ApplicationLane;
import io.santoku.sql.run.Authority;
import io.santoku.sql.run.Clearance;
import io.santoku.sql.run.Identity;
import io.santoku.sql.run.Requester;
import io.santoku.sql.runtime.SqlSession;
import org.jspecify.annotations.Nullable;

/// A client as the SQL threads see it, with the permissions that it had when it sent its statement.
record RedisRequester(
    SqlSession session, Clearance user, Authority authority, Connection connection, Pause pause)
    implements Requester {
  static RedisRequester of(Call call) {
    Client client = call.client();
    return new RedisRequester(
        client.sqlSession(),
        call.server().access().clearanceOf(client.user()),
        call.server().host().authority(),
        client.connection,
        call.server().pause());
  }

  @Override
  public Identity identity() {
    return new Identity(
        Identity.Kind.ACL, 0, user.userName(), connection.id(), connection.endpoints().remote());
  }

  @Override
  public @Nullable SpaceAccess knownAccess(Schema schema) {
    return authority.knownAccess(user, schema);
  }

  @Override
  public SpaceAccess access(Spaces spaces) {
    return authority.access(user, spaces);
  }

  @Override
  public boolean isPaused(boolean writes) {
    return pause.holdsBack(writes);
  }

  @Override
  public boolean hasLeft() {
    return connection.isFinished();
  }

  @Override
  public boolean hasStoppedSending() {
    return connection.hasInputEnded();
  }

  @Override
  public @Nullable ApplicationLane application() {
    return authority.application(user, connection.id(), connection.endpoints().remote());
  }
}
