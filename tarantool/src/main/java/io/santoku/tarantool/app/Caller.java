package io.santoku.tarantool.app;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.network.user.User;
import io.santoku.sql.run.Identity;
import io.santoku.tarantool.sql.SqlClient;
import org.jspecify.annotations.Nullable;

/// The session on whose behalf code runs.
///
/// @param peer its remote address, as `host:port`
/// @param user the one of the server's users who has logged in, if any
public record Caller(long sessionId, int userId, String peer, @Nullable User user, SqlClient sql) {
  public Caller(long sessionId, int userId, String peer) {
    this(sessionId, userId, peer, null, new SqlClient());
  }

  /// The same session, after a login.
  public Caller as(int otherId, @Nullable User other) {
    return new Caller(sessionId, otherId, peer, other, sql);
  }

  /// For SQL on other nodes, with the grants of a user who may not be its own.
  public Identity identity(int effectiveUserId) {
    checkUserExists();
    return new Identity(
        isApplication() ? Identity.Kind.APPLICATION : Identity.Kind.ACCOUNT,
        effectiveUserId,
        user == null ? null : user.name(),
        sessionId,
        peer);
  }

  /// Before its user is named to another node, since a removed user's name may be another's by now.
  public void checkUserExists() {
    if (user != null && user.isRemoved()) {
      throw ErrorCode.NO_SUCH_USER.with(user.name());
    }
  }

  /// Whether it is the application's start, or a fiber that stems from that.
  public boolean isApplication() {
    return sessionId == 0;
  }
}
