package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ALLOW_BUSY;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.NO_AUTH;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.CONNECTION;

import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.command.Trait;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Greeting, logging in and leaving.
public final class ConnectionCommands {
  public static final List<Command> ALL =
      List.of(
          CONNECTION
              .command("PING [message]", "Returns PONG, or the message.")
              .arity(-1)
              .flags(FAST)
              .traits(Trait.FOR_SUBSCRIBERS)
              .handledBy(ConnectionCommands::ping),
          CONNECTION
              .command("ECHO message", "Returns the message.")
              .arity(2)
              .flags(LOADING, STALE, FAST)
              .handledBy((_, arguments, reply) -> reply.bulk(arguments.slice(1))),
          CONNECTION
              .command("SELECT index", "Chooses the database for this connection.")
              .arity(2)
              .flags(LOADING, STALE, FAST)
              .traits(Trait.OTHER_DATABASES)
              .handledBy(ConnectionCommands::select),
          open(
                  "HELLO [protover [AUTH username password] [SETNAME clientname]]",
                  "Chooses the protocol version, and describes the server.")
              .arity(-1)
              .handledBy(ConnectionCommands::hello),
          open("AUTH [username] password", "Logs in.")
              .arity(-2)
              .handledBy(ConnectionCommands::auth),
          open("RESET", "Makes the connection as good as new.")
              .arity(1)
              .immediate()
              .traits(Trait.FOR_SUBSCRIBERS)
              .handledBy(ConnectionCommands::reset),
          open("QUIT", "Closes the connection.")
              .arity(-1)
              .immediate()
              .traits(Trait.FOR_SUBSCRIBERS)
              .handledBy(ConnectionCommands::quit));

  private ConnectionCommands() {}

  private static CommandBuilder open(String usage, String summary) {
    return CONNECTION
        .command(usage, summary)
        .flags(NOSCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY);
  }

  private static void ping(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 2) {
      throw ErrorReply.wrongArity("ping");
    }
    boolean looksLikeMessage = call.client().isInSubscriberMode();
    if (looksLikeMessage) {
      reply.array(2);
      reply.bulk("pong");
    }
    if (arguments.count() == 2) {
      reply.bulk(arguments.slice(1));
    } else if (looksLikeMessage) {
      reply.bulk("");
    } else {
      reply.pong();
    }
  }

  private static void select(Call call, Request arguments, Reply reply) {
    if (arguments.integer(1) != 0) {
      call.refuseInCluster("ERR SELECT is not allowed in cluster mode");
    }
    call.client().database = call.databaseAt(1);
    reply.ok();
  }

  private static void hello(Call call, Request arguments, Reply reply) {
    long version = reply.version();
    if (arguments.count() > 1) {
      version = arguments.integer(1, "ERR Protocol version is not an integer or out of range");
      if (version != 2 && version != 3) {
        throw new ErrorReply("NOPROTO unsupported protocol version");
      }
    }
    Client client = call.client();
    int userIndex = 0;
    String name = client.name;
    for (int i = 2; i < arguments.count(); i++) {
      if (arguments.is(i, "auth") && i + 2 < arguments.count()) {
        userIndex = i + 1;
        i += 2;
      } else if (arguments.isFollowed(i, "setname")) {
        name = ClientCommands.nameAt(arguments, ++i);
      } else {
        throw new ErrorReply("ERR Syntax error in HELLO option '" + arguments.excerpt(i) + "'");
      }
    }
    if (userIndex != 0) {
      logIn(call, arguments, arguments.text(userIndex), userIndex + 1);
    }
    if (client.mustLogIn()) {
      throw new ErrorReply(
          "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time");
    }
    client.name = name;
    reply.setVersion((int) version);
    describeServer(call.server(), client, reply);
  }

  private static void describeServer(ServerState server, Client client, Reply reply) {
    reply.map(7);
    reply.field("server", "redis");
    reply.field("version", ServerState.REDIS_VERSION);
    reply.field("proto", reply.version());
    reply.field("id", client.connection.id());
    reply.field("mode", client.mode());
    reply.field("role", server.replication().primary() == null ? "master" : "replica");
    reply.bulk("modules");
    reply.array(0);
  }

  private static void auth(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 3) {
      throw ErrorReply.syntax();
    }
    boolean namesUser = arguments.count() == 3;
    if (!namesUser && call.server().network().users().defaultUser().profile().takesAnyPassword()) {
      throw new ErrorReply(
          "ERR AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?");
    }
    logIn(
        call, arguments, namesUser ? arguments.text(1) : Users.DEFAULT_USER, arguments.count() - 1);
    reply.ok();
  }

  private static void logIn(Call call, Request arguments, String name, int passwordIndex) {
    User user = call.server().network().users().logIn(name, arguments.bytes(passwordIndex));
    if (user == null) {
      var denial = Denial.ofLogin(name, arguments.excerpt(0));
      call.log(denial, call.isNested() ? Denial.Context.EXEC : Denial.Context.TOPLEVEL);
      throw new ErrorReply("WRONGPASS " + denial.explainFully());
    }
    call.client().logIn(user);
  }

  private static void reset(Call call, Request arguments, Reply reply) {
    call.client().reset();
    reply.status("RESET");
  }

  private static void quit(Call call, Request arguments, Reply reply) {
    reply.ok();
    call.client().quit();
  }
}
