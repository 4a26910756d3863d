package io.santoku.redis.acl;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.network.user.User;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.Words;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/// `ACL`: questions about permissions, and with [UserCommands] all of its subcommands.
public final class AclFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          List.of(
              CommandTable.container(SERVER, "ACL", "Holds the commands about users."),
              CommandTable.help(SERVER, "ACL"),
              subcommand("WHOAMI", 2, "Names this connection's user.")
                  .handledBy((call, _, reply) -> reply.bulk(call.client().user().name())),
              subcommand("CAT [category]", -2, "Names the categories, or the commands in one.")
                  .handledBy(AclFamily::categories),
              subcommand(
                      "GENPASS [bits]", -2, "Returns a random password, of 256 bits unless told.")
                  .handledBy(AclFamily::generatePassword),
              administration(
                      "DRYRUN username command [arg...]",
                      -4,
                      "Says whether a user may run a command, without running it.")
                  .handledBy(AclFamily::dryRun),
              administration("LOG [count|RESET]", -2, "Returns or forgets the latest denials.")
                  .handledBy(AclFamily::log)),
          UserCommands.all());

  private static final int USUAL_PASSWORD_BITS = 256;
  private static final int MAX_PASSWORD_BITS = 4096;
  private static final int USUAL_LOG_ENTRIES = 10;

  private AclFamily() {}

  static CommandBuilder administration(String usage, int arity, String summary) {
    return subcommand(usage, arity, summary).flags(ADMIN);
  }

  static Acl acl(Call call) {
    return (Acl) call.server().access();
  }

  static void replyAll(List<String> texts, Reply reply) {
    reply.array(texts.size());
    texts.forEach(reply::bulk);
  }

  private static CommandBuilder subcommand(String usage, int arity, String summary) {
    return SERVER.command("ACL|" + usage, summary).arity(arity).flags(NOSCRIPT, LOADING, STALE);
  }

  private static void categories(Call call, Request arguments, Reply reply) {
    if (!hasOption(arguments)) {
      replyAll(Stream.of(Category.values()).map(AclFamily::label).toList(), reply);
      return;
    }
    Category category = Category.named(arguments.excerpt(2));
    if (category == null) {
      throw new ErrorReply("ERR Unknown category '" + arguments.excerpt(2) + "'");
    }
    replyAll(
        call.server().commands().byId().stream()
            .map(KnownCommand::command)
            .filter(command -> command.categories().contains(category))
            .map(Command::name)
            .toList(),
        reply);
  }

  private static void generatePassword(Call call, Request arguments, Reply reply) {
    long bits = hasOption(arguments) ? arguments.integer(2) : USUAL_PASSWORD_BITS;
    if (bits < 1 || bits > MAX_PASSWORD_BITS) {
      throw new ErrorReply(
          "ERR ACL GENPASS argument must be the number of bits for the output password, a positive number up to "
              + MAX_PASSWORD_BITS);
    }
    var random = new byte[Math.ceilDiv((int) bits, Byte.SIZE)];
    new SecureRandom().nextBytes(random);
    reply.bulk(HexFormat.of().formatHex(random).substring(0, Math.ceilDiv((int) bits, 4)));
  }

  private static void dryRun(Call call, Request arguments, Reply reply) {
    User user = call.server().network().users().find(arguments.text(2));
    if (user == null) {
      throw new ErrorReply("ERR User '" + arguments.excerpt(2) + "' not found");
    }
    Request request = arguments.from(3);
    KnownCommand known = call.server().commands().resolve(request);
    if (known == null) {
      throw new ErrorReply("ERR Command '" + request.excerpt(0) + "' not found");
    }
    if (!known.command().accepts(request.count())) {
      throw ErrorReply.wrongArity(known.command().name());
    }
    Denial denial = acl(call).permissionsOf(user).check(known, request);
    if (denial == null) {
      reply.ok();
    } else {
      reply.bulk(denial.explainFully());
    }
  }

  private static void log(Call call, Request arguments, Reply reply) {
    DenialLog log = acl(call).denials();
    if (hasOption(arguments) && arguments.is(2, "reset")) {
      log.clear();
      reply.ok();
      return;
    }
    long count = hasOption(arguments) ? arguments.integer(2) : USUAL_LOG_ENTRIES;
    List<DenialLog.Entry> entries = log.newest(Math.max(count, 0));
    long nowMillis = call.server().store().clock().millis();
    reply.array(entries.size());
    for (DenialLog.Entry entry : entries) {
      reply.map(10);
      reply.field("count", entry.count());
      reply.field("reason", label(entry.denial().reason()));
      reply.field("context", entry.context());
      reply.field("object", entry.denial().object());
      reply.field("username", entry.denial().user());
      reply.bulk("age-seconds");
      reply.measure((nowMillis - entry.updatedAtMillis()) / 1000.0);
      reply.field("client-info", entry.clientInfo());
      reply.field("entry-id", entry.id());
      reply.field("timestamp-created", entry.createdAtMillis());
      reply.field("timestamp-last-updated", entry.updatedAtMillis());
    }
  }

  /// For a subcommand that takes one argument or none.
  private static boolean hasOption(Request arguments) {
    if (arguments.count() > 3) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    return arguments.count() == 3;
  }

  private static String label(Enum<?> constant) {
    return Words.lowerCase(constant.name());
  }
}
