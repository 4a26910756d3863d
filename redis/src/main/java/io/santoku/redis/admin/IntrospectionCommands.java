package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.network.text.Glob;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// `COMMAND`: what the declarations say.
public final class IntrospectionCommands {
  public static final List<Command> ALL =
      List.of(
          introspection("COMMAND", -1, "Describes every command.")
              .handledBy(IntrospectionCommands::info),
          introspection("COMMAND|HELP", 2, "Lists the subcommands.")
              .handledBy(CommandTable.help(SERVER, "COMMAND").handler()),
          introspection("COMMAND|COUNT", 2, "Counts the commands.")
              .handledBy(
                  (call, _, reply) -> reply.integer(call.server().commands().topLevel().size())),
          introspection(
                  "COMMAND|INFO [command-name...]",
                  -2,
                  "Describes the arity, flags and keys of commands.")
              .handledBy(IntrospectionCommands::info),
          introspection(
                  "COMMAND|DOCS [command-name...]",
                  -2,
                  "Describes the purpose and syntax of commands.")
              .handledBy(IntrospectionCommands::docs),
          introspection(
                  "COMMAND|LIST [FILTERBY (MODULE module-name|ACLCAT category|PATTERN pattern)]",
                  -2,
                  "Names the commands.")
              .handledBy(IntrospectionCommands::list),
          introspection("COMMAND|GETKEYS command [arg...]", -3, "Picks out the keys of a request.")
              .handledBy((call, arguments, reply) -> keys(call, arguments, reply, false)),
          introspection(
                  "COMMAND|GETKEYSANDFLAGS command [arg...]",
                  -3,
                  "Picks out the keys of a request, and how each is used.")
              .handledBy((call, arguments, reply) -> keys(call, arguments, reply, true)));

  private IntrospectionCommands() {}

  private static CommandBuilder introspection(String usage, int arity, String summary) {
    return SERVER
        .command(usage, summary)
        .arity(arity)
        .flags(LOADING, STALE)
        .categories(Category.CONNECTION);
  }

  private static void info(Call call, Request arguments, Reply reply) {
    CommandTable table = call.server().commands();
    if (arguments.count() <= 2) {
      reply.array(table.topLevel().size());
      table.topLevel().forEach(command -> CommandDescriptions.replyInfo(command, table, reply));
      return;
    }
    reply.array(arguments.count() - 2L);
    for (int i = 2; i < arguments.count(); i++) {
      Command command = table.named(arguments.excerpt(i));
      if (command == null) {
        reply.nil();
      } else {
        CommandDescriptions.replyInfo(command, table, reply);
      }
    }
  }

  private static void docs(Call call, Request arguments, Reply reply) {
    CommandTable table = call.server().commands();
    var commands = new ArrayList<Command>(arguments.count() == 2 ? table.topLevel() : List.of());
    for (int i = 2; i < arguments.count(); i++) {
      Optional.ofNullable(table.named(arguments.excerpt(i))).ifPresent(commands::add);
    }
    CommandDescriptions.replyDocs(commands, table, reply);
  }

  private static void list(Call call, Request arguments, Reply reply) {
    Predicate<Command> wanted = arguments.count() == 2 ? _ -> true : filter(arguments);
    List<Command> commands = call.server().commands().all().stream().filter(wanted).toList();
    reply.array(commands.size());
    commands.forEach(command -> reply.bulk(command.name()));
  }

  private static Predicate<Command> filter(Request arguments) {
    if (arguments.count() != 5 || !arguments.is(2, "filterby")) {
      throw ErrorReply.syntax();
    }
    if (arguments.is(3, "module")) {
      return _ -> false;
    }
    if (arguments.is(3, "aclcat")) {
      return command ->
          command.categories().stream()
              .anyMatch(category -> arguments.is(4, CommandDescriptions.label(category)));
    }
    if (arguments.is(3, "pattern")) {
      Glob pattern = Glob.ignoringCase(arguments.bytes(4));
      return command ->
          pattern.matches(command.name().getBytes(ISO_8859_1), command.name().length());
    }
    throw ErrorReply.syntax();
  }

  private static void keys(Call call, Request arguments, Reply reply, boolean withFlags) {
    Request request = arguments.from(2);
    Command command = call.server().commands().find(request);
    if (command == null) {
      throw new ErrorReply("ERR Invalid command specified");
    }
    if (command.firstKey() == 0) {
      throw new ErrorReply("ERR The command has no key arguments");
    }
    if (!command.accepts(request.count())) {
      throw new ErrorReply("ERR Invalid number of arguments specified for command");
    }
    record Key(int index, KeyUse use) {}
    var keys = new ArrayList<Key>();
    if (!command.miscountsKeys(request)) {
      command.forEachKey(request, (index, use) -> keys.add(new Key(index, use)));
    }
    if (keys.isEmpty() && !command.has(Flag.NO_MANDATORY_KEYS)) {
      throw new ErrorReply("ERR Invalid arguments specified for command");
    }
    reply.array(keys.size());
    for (Key key : keys) {
      if (withFlags) {
        reply.array(2);
        reply.bulk(request.slice(key.index()));
        reply.statusSet(key.use().flags());
      } else {
        reply.bulk(request.slice(key.index()));
      }
    }
  }
}
