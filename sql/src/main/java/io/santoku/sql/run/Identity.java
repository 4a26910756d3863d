package io.santoku.sql.run;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import org.jspecify.annotations.Nullable;

/// Who sends a statement, in terms that every node of a cluster understands.
///
/// @param userId of the account whose grants count, unless it is [Kind#ACL]
/// @param login the name of the server's user who has logged in, if any
/// @param peer its remote address
public record Identity(Kind kind, int userId, @Nullable String login, long sessionId, String peer) {
  public enum Kind {
    /// A Redis client.
    ACL,
    /// A Tarantool client, or a procedure that it has called.
    ACCOUNT,
    /// One of the application's own fibers, which may reach every key.
    APPLICATION
  }

  void writeTo(MessageWriter out) {
    out.unsigned(kind.ordinal());
    out.integer(userId);
    Messages.write(out, login);
    out.integer(sessionId);
    out.string(peer);
  }

  static Identity read(MessageReader in) {
    return new Identity(
        Kind.values()[(int) in.readInteger()],
        (int) in.readInteger(),
        (String) Messages.read(in),
        in.readInteger(),
        in.readString());
  }
}
