package io.santoku.redis.acl;

import io.santoku.network.user.Selector;
import io.santoku.network.user.Selector.CommandRule;
import io.santoku.network.user.Selector.KeyPattern;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Applies rules about commands, keys and channels to a copy of a selector.
final class SelectorEditor {
  private static final String TOO_LATE =
      "Adding a pattern after the * pattern (or the 'all%1$s' flag) is not valid and does not have"
          + " any effect. Try 'reset%1$s' to start with an empty list of %2$s";

  private final CommandTable table;
  private final List<CommandRule> commands;
  private final Map<String, KeyPattern> keys = new LinkedHashMap<>();
  private final Set<String> channels;
  private boolean allCommands;
  private boolean allKeys;
  private boolean allChannels;

  SelectorEditor(CommandTable table, Selector start) {
    this.table = table;
    this.commands = new ArrayList<>(start.commands());
    this.channels = new LinkedHashSet<>(start.channels());
    this.allCommands = start.allCommands();
    this.allKeys = start.allKeys();
    this.allChannels = start.allChannels();
    start.keys().forEach(pattern -> keys.put(pattern.glob(), pattern));
  }

  /// Whether the text can be written into a line of rules, and be read back as one word.
  static boolean isOneWord(String text) {
    return text.chars().noneMatch(each -> each == 0 || Words.isBlank(each));
  }

  void apply(String rule) {
    String lowerCase = Words.lowerCase(rule);
    switch (lowerCase) {
      case "allkeys", "~*" -> resetKeys(true);
      case "resetkeys" -> resetKeys(false);
      case "allchannels", "&*" -> resetChannels(true);
      case "resetchannels" -> resetChannels(false);
      case "allcommands", "+@all" -> resetCommands(true);
      case "nocommands", "-@all" -> resetCommands(false);
      default -> {
        switch (rule.charAt(0)) {
          case '~', '%' -> addKeys(rule);
          case '&' -> addChannels(rule.substring(1));
          case '+' -> add(new CommandRule(true, lowerCase.substring(1)));
          case '-' -> add(new CommandRule(false, lowerCase.substring(1)));
          default -> throw RuleException.syntax();
        }
      }
    }
  }

  Selector result() {
    return new Selector(
        allCommands,
        commands,
        allKeys,
        List.copyOf(keys.values()),
        allChannels,
        List.copyOf(channels));
  }

  private void resetKeys(boolean all) {
    allKeys = all;
    keys.clear();
  }

  private void resetChannels(boolean all) {
    allChannels = all;
    channels.clear();
  }

  private void resetCommands(boolean all) {
    allCommands = all;
    commands.clear();
  }

  private void addKeys(String rule) {
    if (allKeys) {
      throw new RuleException(TOO_LATE.formatted("keys", "patterns"));
    }
    String[] parts = rule.split("~", 2);
    String glob = parts.length == 2 ? parts[1] : "";
    KeyPattern added =
        switch (Words.lowerCase(parts[0])) {
          case "", "%rw", "%wr" -> new KeyPattern(glob, true, true);
          case "%r" -> new KeyPattern(glob, true, false);
          case "%w" -> new KeyPattern(glob, false, true);
          default -> throw RuleException.syntax();
        };
    keys.merge(oneWord(glob), added, SelectorEditor::union);
  }

  private void addChannels(String glob) {
    if (allChannels) {
      throw new RuleException(TOO_LATE.formatted("channels", "channels"));
    }
    channels.add(oneWord(glob));
  }

  /// It takes the place of the rules that it overrules entirely.
  private void add(CommandRule rule) {
    String subject = rule.subject();
    boolean isKnown =
        subject.startsWith("@")
            ? Category.named(subject.substring(1)) != null
            : table.declared(subject) != null || (rule.allows() && namesFirstArgument(subject));
    if (!isKnown) {
      throw new RuleException("Unknown command or category name in ACL");
    }
    String parts = subject + "|";
    commands.removeIf(old -> old.subject().equals(subject) || old.subject().startsWith(parts));
    commands.add(rule);
  }

  private boolean namesFirstArgument(String subject) {
    int bar = subject.lastIndexOf('|');
    Command command = bar < 0 ? null : table.declared(subject.substring(0, bar));
    if (command == null) {
      return false;
    }
    if (command.name().contains("|")) {
      throw new RuleException("Allowing first-arg of a subcommand is not supported");
    }
    if (oneWord(subject.substring(bar + 1)).isEmpty()) {
      throw RuleException.syntax();
    }
    return table.subcommandsOf(command).isEmpty();
  }

  private static KeyPattern union(KeyPattern one, KeyPattern other) {
    return new KeyPattern(
        one.glob(), one.mayRead() || other.mayRead(), one.mayWrite() || other.mayWrite());
  }

  private static String oneWord(String text) {
    if (!isOneWord(text)) {
      throw RuleException.syntax();
    }
    return text;
  }
}
