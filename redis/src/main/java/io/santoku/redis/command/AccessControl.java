package io.santoku.redis.command;

import io.santoku.network.user.User;
import io.santoku.redis.protocol.Request;
import io.santoku.sql.run.Clearance;
import org.jspecify.annotations.Nullable;

/// Judges requests by their users' permissions. Any thread may call it.
public interface AccessControl extends Configuration.UserLines {
  /// Why the client's user may not make a request of the right arity, or null.
  @Nullable Denial check(Client client, KnownCommand known, Request request);

  /// Whether the client's user may make the request even if it reads keys that it does not name.
  boolean allowsReadingAnyKey(Client client, KnownCommand known, Request request);

  Clearance clearanceOf(User user);

  /// Adds to `ACL LOG`.
  void log(Client client, Denial denial, Denial.Context context);

  /// For a command that is [declared to][CommandBuilder#changesUsers]. In a replica set only the
  /// leader takes the change, and it then holds on every node.
  void changeUsers(Call call, Runnable change);
}
