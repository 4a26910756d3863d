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
    List<KeyRange.Fixed> fixed =
        keys.stream()
            .filter(KeyRange.Fixed.class::isInstance)
            .map(KeyRange.Fixed.class::cast)
            .toList();
    reply.integer(fixed.isEmpty() ? 0 : fixed.getFirst().from());
    reply.integer(fixed.isEmpty() ? 0 : fixed.getLast().to());
    reply.integer(fixed.isEmpty() ? 0 : fixed.getFirst().step());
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
    if (range instanceof KeyRange.Trailing) {
      flags.add("incomplete");
    }
    reply.map(3);
    reply.bulk("flags");
    reply.statusSet(flags);
    switch (range) {
      case KeyRange.Fixed(int from, int to, int step, _) -> {
        replyStartIndex(from, reply);
        replyExtent(to < 0 ? to : to - from, step, 0, reply);
      }
      case KeyRange.Counted(int countIndex, int step, _) -> {
        replyStartIndex(countIndex, reply);
        startStep("find_keys", "keynum", 3, reply);
        reply.field("keynumidx", 0);
        reply.field("firstkey", 1);
        reply.field("keystep", step);
      }
      case KeyRange.AfterKeyword(String keyword, int searchFrom, _, boolean halfOfRest, _) -> {
        replyStartKeyword(keyword, searchFrom, reply);
        replyExtent(halfOfRest ? -1 : 0, 1, halfOfRest ? 2 : 0, reply);
      }
      case KeyRange.Trailing trailing -> {
        replyStartKeyword(trailing.keyword(), -2, reply); // Clients search back from the end.
        replyExtent(-1, 1, 0, reply);
      }
      case KeyRange.Found _ -> {
        startStep("begin_search", "unknown", 0, reply);
        startStep("find_keys", "unknown", 0, reply);
      }
    }
  }

  private static void replyStartIndex(int index, Reply reply) {
    startStep("begin_search", "index", 1, reply);
    reply.field("index", index);
  }

  private static void replyStartKeyword(String keyword, int searchFrom, Reply reply) {
    startStep("begin_search", "keyword", 2, reply);
    reply.field("keyword", keyword.toUpperCase(Locale.ROOT));
    reply.field("startfrom", searchFrom);
  }

  private static void replyExtent(int lastKey, int step, int limit, Reply reply) {
    startStep("find_keys", "range", 3, reply);
    reply.field("lastkey", lastKey);
    reply.field("keystep", step);
    reply.field("limit", limit);
  }

  private static void startStep(String step, String type, int fields, Reply reply) {
    reply.bulk(step);
    reply.map(2);
    reply.field("type", type);
    reply.bulk("spec");
    reply.map(fields);
  }
}
