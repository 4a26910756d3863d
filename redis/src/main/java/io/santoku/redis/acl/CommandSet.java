package io.santoku.redis.acl;

import io.santoku.network.user.Selector;
import io.santoku.network.user.Selector.CommandRule;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.Words;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/// The commands that a selector's rules come to. Immutable.
final class CommandSet {
  private final BitSet allowedIds = new BitSet();

  /// By id: the first arguments with which a command is allowed all the same, in lower case.
  private final Map<Integer, Set<String>> firstArguments = new HashMap<>();

  private int longestFirstArgument;

  CommandSet(CommandTable table, Selector selector) {
    allowedIds.set(0, table.byId().size(), selector.allCommands());
    for (CommandRule rule : selector.commands()) {
      apply(table, rule);
    }
  }

  boolean allows(KnownCommand known, Request request) {
    if (allowedIds.get(known.id()) || known.command().has(Flag.NO_AUTH)) {
      return true;
    }
    Set<String> allowed = firstArguments.get(known.id());
    return allowed != null
        && request.count() > 1
        && request.length(1) <= longestFirstArgument
        && allowed.contains(Words.lowerCase(request.text(1)));
  }

  /// Whether a command is allowed whatever its arguments.
  boolean allowsAllOf(CommandTable table, String declaredName) {
    return table.byId().stream()
        .anyMatch(
            known -> known.command().name().equals(declaredName) && allowedIds.get(known.id()));
  }

  private void apply(CommandTable table, CommandRule rule) {
    String subject = rule.subject();
    Category category = subject.startsWith("@") ? Category.named(subject.substring(1)) : null;
    boolean namesFirstArgument = category == null && table.declared(subject) == null;
    for (KnownCommand known : table.byId()) {
      String name = known.command().name();
      if (category != null
          ? known.command().categories().contains(category)
          : name.equals(subject) || isWithin(name, subject)) {
        allowedIds.set(known.id(), rule.allows());
        firstArguments.remove(known.id());
      } else if (namesFirstArgument && isWithin(subject, name)) {
        String argument = subject.substring(name.length() + 1);
        firstArguments.computeIfAbsent(known.id(), _ -> new HashSet<>()).add(argument);
        longestFirstArgument = Math.max(longestFirstArgument, argument.length());
      }
    }
  }

  private static boolean isWithin(String name, String container) {
    return name.startsWith(container) && name.startsWith("|", container.length());
  }
}
