package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.CONNECTION;

import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Counts;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/// `CLIENT`: naming, listing and closing connections.
public final class ClientCommands {
  public static final List<Command> ALL =
      List.of(
          CommandTable.container(CONNECTION, "CLIENT", "Holds the commands about connections."),
          CommandTable.help(CONNECTION, "CLIENT"),
          client("ID", 2, "Returns this connection's number.")
              .handledBy((call, _, reply) -> reply.integer(call.client().connection.id())),
          client("GETNAME", 2, "Returns this connection's name.")
              .handledBy(ClientCommands::getName),
          client("SETNAME connection-name", 3, "Names this connection.")
              .handledBy(ClientCommands::setName),
          client(
                  "SETINFO (LIB-NAME libname|LIB-VER libver)",
                  4,
                  "Says which library this client uses.")
              .handledBy(ClientCommands::setInfo),
          client("NO-TOUCH (ON|OFF)", 3, "Keeps this client's commands out of the eviction order.")
              .handledBy(ClientCommands::setNoTouch),
          client("NO-EVICT (ON|OFF)", 3, "Marks this client as one never to evict, as none is.")
              .flags(ADMIN)
              .handledBy(ClientCommands::setNoEvict),
          client("INFO", 2, "Describes this connection.")
              .handledBy((call, _, reply) -> reply.verbatim(Clients.describe(call.client()))),
          client("LIST [TYPE type] [ID client-id...]", -2, "Describes the connections.")
              .flags(ADMIN)
              .handledBy(ClientCommands::list),
          client(
                  "KILL [ip:port] [ID client-id] [TYPE type] [USER username] [ADDR ip:port] [LADDR ip:port] [SKIPME yes-or-no] [MAXAGE seconds]",
                  -3,
                  "Closes connections.")
              .flags(ADMIN)
              .handledBy(ClientCommands::kill));

  /// Bounds the heap that a client can take.
  private static final int MAX_LABEL_BYTES = 64 << 10;

  private ClientCommands() {}

  static String nameAt(Request arguments, int index) {
    return labelAt(arguments, index, "Client names");
  }

  static CommandBuilder client(String usage, int arity, String summary) {
    return CONNECTION
        .command("CLIENT|" + usage, summary)
        .arity(arity)
        .flags(NOSCRIPT, LOADING, STALE);
  }

  private static void getName(Call call, Request arguments, Reply reply) {
    if (call.client().name.isEmpty()) {
      reply.nil();
    } else {
      reply.bulk(call.client().name);
    }
  }

  private static void setName(Call call, Request arguments, Reply reply) {
    call.client().name = nameAt(arguments, 2);
    reply.ok();
  }

  private static void setInfo(Call call, Request arguments, Reply reply) {
    if (arguments.is(2, "lib-name")) {
      call.client().libraryName = labelAt(arguments, 3, arguments.text(2));
    } else if (arguments.is(2, "lib-ver")) {
      call.client().libraryVersion = labelAt(arguments, 3, arguments.text(2));
    } else {
      throw new ErrorReply("ERR Unrecognized option '" + arguments.excerpt(2) + "'");
    }
    reply.ok();
  }

  private static void setNoTouch(Call call, Request arguments, Reply reply) {
    call.client().noTouch = choice(arguments, 2, "on", "off");
    reply.ok();
  }

  private static void setNoEvict(Call call, Request arguments, Reply reply) {
    call.client().noEvict = choice(arguments, 2, "on", "off");
    reply.ok();
  }

  private static void list(Call call, Request arguments, Reply reply) {
    Predicate<Client> wanted = _ -> true;
    if (arguments.count() == 4 && arguments.is(2, "type")) {
      wanted = ofType(arguments, 3);
    } else if (arguments.isFollowed(2, "id")) {
      Set<Long> ids = new HashSet<>();
      for (int i = 3; i < arguments.count(); i++) {
        ids.add(arguments.integer(i, "ERR Invalid client ID"));
      }
      wanted = client -> ids.contains(client.connection.id());
    } else if (arguments.count() != 2) {
      throw ErrorReply.syntax();
    }
    var lines = new StringBuilder();
    Clients.of(call.server()).stream().filter(wanted).map(Clients::describe).forEach(lines::append);
    reply.verbatim(lines.toString());
  }

  private static void kill(Call call, Request arguments, Reply reply) {
    List<Client> victims = new ArrayList<>(Clients.of(call.server()));
    if (arguments.count() == 3) {
      victims.removeIf(atAddress(arguments.excerpt(2)).negate());
      if (victims.isEmpty()) {
        throw new ErrorReply("ERR No such client");
      }
      reply.ok();
    } else {
      boolean skipsCaller = true;
      for (int i = 2; i < arguments.count(); i += 2) {
        if (arguments.isFollowed(i, "skipme")) {
          skipsCaller = choice(arguments, i + 1, "yes", "no");
        } else {
          victims.removeIf(killFilter(call.server().network().users(), arguments, i).negate());
        }
      }
      if (skipsCaller) {
        victims.remove(call.client());
      }
      reply.integer(victims.size());
    }
    for (Client victim : victims) {
      if (victim.equals(call.client())) {
        victim.connection.closeAfterReplies();
      } else {
        victim.connection.kill();
      }
    }
  }

  private static Predicate<Client> killFilter(Users users, Request arguments, int index) {
    if (arguments.isFollowed(index, "id")) {
      long id = Counts.atLeast(1, arguments, index + 1, "ERR client-id should be greater than 0");
      return client -> client.connection.id() == id;
    }
    if (arguments.isFollowed(index, "maxage")) {
      long maxAge = arguments.integer(index + 1, "ERR maxage is not an integer or out of range");
      if (maxAge < 1) {
        throw new ErrorReply("ERR maxage should be greater than 0");
      }
      return client -> client.connection.timers().ageSeconds() >= maxAge;
    }
    if (arguments.isFollowed(index, "type")) {
      return ofType(arguments, index + 1);
    }
    if (arguments.isFollowed(index, "addr")) {
      return atAddress(arguments.excerpt(index + 1));
    }
    if (arguments.isFollowed(index, "laddr")) {
      String address = arguments.excerpt(index + 1);
      return client -> client.connection.endpoints().local().equals(address);
    }
    if (arguments.isFollowed(index, "user")) {
      User user = users.find(arguments.text(index + 1));
      if (user == null) {
        throw new ErrorReply("ERR No such user '" + arguments.excerpt(index + 1) + "'");
      }
      return client -> client.user().equals(user);
    }
    throw ErrorReply.syntax();
  }

  private static Predicate<Client> atAddress(String address) {
    return client -> client.connection.endpoints().remote().equals(address);
  }

  private static Predicate<Client> ofType(Request arguments, int index) {
    return switch (arguments.excerpt(index).toLowerCase(Locale.ROOT)) {
      case "normal" -> client -> client.subscriber() == null && !client.isReplica();
      case "pubsub" -> client -> client.subscriber() != null;
      case "replica", "slave" -> Client::isReplica;
      case "master" -> _ -> false;
      default -> throw new ErrorReply("ERR Unknown client type '" + arguments.excerpt(index) + "'");
    };
  }

  private static boolean choice(Request arguments, int index, String yes, String no) {
    if (!arguments.is(index, yes) && !arguments.is(index, no)) {
      throw ErrorReply.syntax();
    }
    return arguments.is(index, yes);
  }

  /// A label is shown in `CLIENT LIST`, whose fields are parted by spaces and newlines.
  private static String labelAt(Request arguments, int index, String what) {
    if (arguments.length(index) > MAX_LABEL_BYTES) {
      throw new ErrorReply("ERR " + what + " cannot be longer than " + MAX_LABEL_BYTES + " bytes.");
    }
    String label = arguments.text(index);
    if (label.chars().anyMatch(character -> character < '!' || character > '~')) {
      throw new ErrorReply(
          "ERR " + what + " cannot contain spaces, newlines or special characters.");
    }
    return label;
  }
}
