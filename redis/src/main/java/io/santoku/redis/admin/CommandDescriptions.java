package io.santoku.redis.admin;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.KeyRange;
import io.santoku.redis.protocol.Reply;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/// A command's declaration in the forms that `COMMAND INFO` and `COMMAND DOCS` give it.
final class CommandDescriptions {
  private static final int INFO_FIELDS = 10;

  private CommandDescriptions() {}

  static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static void replyInfo(Command command, CommandTable table, Reply reply) {
    List<KeyRange> keys = command.keyRanges();
    reply.array(INFO_FIELDS);
    reply.bulk(command.name());
    reply.integer(command.arity());
    reply.statusSet(command.flags().stream().map(CommandDescriptions::label).toList());
    reply.integer(command.firstKey());
    reply.integer(keys.isEmpty() ? 0 : keys.getLast().last());
    reply.integer(keys.isEmpty() ? 0 : keys.getFirst().step());
    reply.statusSet(command.categories().stream().map(category -> "@" + label(category)).toList());
    reply.set(0); // Tips, which only cluster clients use.
    reply.set(keys.size());
    keys.forEach(range -> replyKeySpecification(command, range, reply));
    List<Command> subcommands = table.subcommandsOf(command);
    if (subcommands.isEmpty()) {
      reply.set(0);
    } else {
      reply.array(subcommands.size());
      subcommands.forEach(subcommand -> replyInfo(subcommand, table, reply));
    }
  }

  static void replyDocs(Collection<Command> commands, CommandTable table, Reply reply) {
    reply.map(commands.size());
    for (Command command : commands) {
      List<Command> subcommands = table.subcommandsOf(command);
      reply.bulk(command.name());
      reply.map(2L + (command.syntax().isEmpty() ? 0 : 1) + (subcommands.isEmpty() ? 0 : 1));
      reply.field("summary", command.summary());
      reply.field("group", label(command.group()));
      if (!command.syntax().isEmpty()) {
        reply.bulk("arguments");
        Syntax.reply(command.syntax(), reply);
      }
      if (!subcommands.isEmpty()) {
        reply.bulk("subcommands");
        replyDocs(subcommands, table, reply);
      }
    }
  }

  private static void replyKeySpecification(Command command, KeyRange range, Reply reply) {
    var flags = new ArrayList<>(range.use().flags());
    if (command.hasVariableKeyUse()) {
      flags.add("variable_flags");
    }
    reply.map(3);
    reply.bulk("flags");
    reply.statusSet(flags);
    startStep("begin_search", "index", 1, reply);
    reply.field("index", range.first());
    startStep("find_keys", "range", 3, reply);
    reply.field("lastkey", range.last() < 0 ? range.last() : range.last() - range.first());
    reply.field("keystep", range.step());
    reply.field("limit", 0);
  }

  private static void startStep(String step, String type, int fields, Reply reply) {
    reply.bulk(step);
    reply.map(2);
    reply.field("type", type);
    reply.bulk("spec");
    reply.map(fields);
  }
}
