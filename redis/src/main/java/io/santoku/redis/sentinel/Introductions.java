package io.santoku.redis.sentinel;

import io.santoku.network.Connection;
import io.santoku.network.Guest;
import io.santoku.network.user.Users;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;

/// `HELLO`, `AUTH` and `CLIENT`, as clients send them to a Sentinel when they connect.
record Introductions(Connection connection, Guest guest, Client client, Reply reply) {
  private static final int MAX_LABEL_BYTES = 256;

  void hello(Request request) {
    long version =
        request.count() == 1
            ? reply.version()
            : request.integer(1, "ERR Protocol version is not an integer or out of range");
    if (version != 2 && version != 3) {
      throw new ErrorReply("NOPROTO unsupported protocol version");
    }
    for (int at = 2; at < request.count(); at += 2) {
      if (request.is(at, "auth") && at + 2 < request.count()) {
        logIn(request.text(++at), request.bytes(at + 1));
      } else if (request.isFollowed(at, "setname")) {
        client.name = label(request, at + 1);
      } else {
        throw new ErrorReply("ERR Syntax error in HELLO option '" + request.excerpt(at) + "'");
      }
    }
    reply.setVersion((int) version);
    reply.map(6);
    reply.field("server", "redis");
    reply.field("version", ServerState.REDIS_VERSION);
    reply.field("proto", version);
    reply.field("id", connection.id());
    reply.field("mode", "sentinel");
    reply.bulk("modules");
    reply.array(0);
  }

  void auth(Request request) {
    if (request.count() > 3) {
      throw ErrorReply.syntax();
    }
    logIn(
        request.count() == 2 ? Users.DEFAULT_USER : request.text(1),
        request.bytes(request.count() - 1));
    reply.ok();
  }

  void client(Request request) {
    if (request.is(1, "id") && request.count() == 2) {
      reply.integer(connection.id());
    } else if (request.is(1, "getname") && request.count() == 2) {
      if (client.name.isEmpty()) {
        reply.nil();
      } else {
        reply.bulk(client.name);
      }
    } else if (request.is(1, "setname") && request.count() == 3) {
      client.name = label(request, 2);
      reply.ok();
    } else if (request.is(1, "setinfo") && request.count() == 4) {
      setInfo(request);
    } else {
      throw new ErrorReply(
          ("ERR unknown subcommand '" + request.excerpt(1) + "', or wrong number of arguments.")
              + " The Sentinel port has CLIENT ID, GETNAME, SETNAME and SETINFO.");
    }
  }

  private void setInfo(Request request) {
    if (request.is(2, "lib-name")) {
      client.libraryName = label(request, 3);
    } else if (request.is(2, "lib-ver")) {
      client.libraryVersion = label(request, 3);
    } else {
      throw new ErrorReply("ERR Unrecognized option '" + request.excerpt(2) + "'");
    }
    reply.ok();
  }

  private void logIn(String user, byte[] password) {
    if (!guest.logIn(user, password)) {
      throw new ErrorReply("WRONGPASS invalid username-password pair or user is disabled.");
    }
  }

  /// `CLIENT LIST` shows it as one word.
  private static String label(Request request, int index) {
    String text = request.text(index);
    if (text.length() > MAX_LABEL_BYTES || !text.chars().allMatch(c -> c > ' ' && c <= '~')) {
      throw new ErrorReply(
          "ERR Client names cannot contain spaces, newlines or special characters, or be so long.");
    }
    return text;
  }
}
