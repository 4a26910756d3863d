package io.santoku.redis.acl;

import io.santoku.network.user.Profile;
import io.santoku.redis.command.CommandTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// The users that a file defines, gathered so that all of them take effect, or none.
public final class Roster {
  private final CommandTable table;
  private final Profile blank;
  private final Map<String, Profile> profiles = new HashMap<>();

  Roster(CommandTable table, Profile blank) {
    this.table = table;
    this.blank = blank;
  }

  /// Takes a name and its rules, or throws a [RuleException].
  public void define(List<String> words) {
    String name = checkName(words.isEmpty() ? "" : words.getFirst());
    if (profiles.containsKey(name)) {
      throw new RuleException("Duplicate user '" + name + "' found");
    }
    profiles.put(name, ProfileEditor.edit(table, blank, null, words.subList(1, words.size())));
  }

  Profile profileOf(String name) {
    return Objects.requireNonNull(profiles.get(name));
  }

  Map<String, Profile> profiles() {
    return profiles;
  }

  static String checkName(String name) {
    if (name.isEmpty()) {
      throw new RuleException("Usernames can't be empty");
    }
    if (!SelectorEditor.isOneWord(name)) {
      throw new RuleException("Usernames can't contain spaces or null characters");
    }
    return name;
  }
}
