package io.santoku.tarantool;

import io.santoku.engine.space.Row;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import io.santoku.network.routing.Undelivered;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.tarantool.app.Caller;
import org.jspecify.annotations.Nullable;

/// Who a request is for, as one node tells another. Ids of users are the same in every store.
///
/// @param userId whose rights to spaces and functions it has
/// @param login the name of the one of the server's users who has logged in, if any, which decides
///   its rights to keys
record Identity(int userId, @Nullable String login, String peer, boolean isApplication) {
  static Identity of(Caller caller, int userId) {
    User user = caller.user();
    return new Identity(
        userId, user == null ? null : user.name(), caller.peer(), caller.isApplication());
  }

  static Identity read(MessageReader reader) {
    Row row = Row.of(reader.readEncoded());
    return new Identity(row.id(0), (String) row.fields().get(1), row.text(2), row.flag(3));
  }

  byte[] toBytes() {
    return Messages.tuple(userId, login, peer, isApplication);
  }

  /// It throws [Undelivered] if this node does not know the user.
  Caller asCaller(long sessionId, Users users) {
    User user = login == null ? null : users.find(login);
    if (login != null && user == null) {
      throw new Undelivered("the node that leads the shard does not know this user", false);
    }
    return new Caller(isApplication ? 0 : sessionId, userId, peer).as(userId, user);
  }
}
