package io.santoku.redis.acl;

import io.santoku.network.user.Profile;
import io.santoku.network.user.Selector;
import io.santoku.network.user.Selector.KeyPattern;
import io.santoku.network.user.User;
import java.util.ArrayList;
import java.util.List;

/// Writes users as the rules that would make them again.
final class RuleText {
  private RuleText() {}

  /// A line of `ACL LIST` or of an ACL file. Single spaces part its words, and none is quoted.
  static String line(User user) {
    return line(user.name(), user.profile());
  }

  static String line(String name, Profile profile) {
    var words = new ArrayList<>(List.of("user", name));
    words.addAll(flags(profile));
    profile.passwords().forEach(password -> words.add("#" + password.sha256Hex()));
    words.add(rules(profile.selectors().getFirst()));
    profile.selectors().stream().skip(1).forEach(extra -> words.add("(" + rules(extra) + ")"));
    return String.join(" ", words);
  }

  static List<String> flags(Profile profile) {
    var flags = new ArrayList<String>();
    flags.add(profile.isEnabled() ? "on" : "off");
    if (profile.takesAnyPassword()) {
      flags.add("nopass");
    }
    flags.add(profile.trustsPayloads() ? "skip-sanitize-payload" : "sanitize-payload");
    return flags;
  }

  static String commands(Selector selector) {
    var rules = new ArrayList<>(List.of(selector.allCommands() ? "+@all" : "-@all"));
    selector.commands().forEach(rule -> rules.add((rule.allows() ? "+" : "-") + rule.subject()));
    return String.join(" ", rules);
  }

  static String keys(Selector selector) {
    if (selector.allKeys()) {
      return "~*";
    }
    var rules = new ArrayList<>(selector.keys().stream().map(RuleText::rule).toList());
    int star = rules.indexOf("~*");
    if (star >= 0 && star < rules.size() - 1) {
      rules.set(star, "%RW~*"); // No pattern may follow the short form.
    }
    return String.join(" ", rules);
  }

  static String channels(Selector selector) {
    return selector.allChannels()
        ? "&*"
        : String.join(" ", selector.channels().stream().map(glob -> "&" + glob).toList());
  }

  private static String rules(Selector selector) {
    String reset = selector.allChannels() ? "" : "resetchannels";
    var parts =
        new ArrayList<>(List.of(keys(selector), reset, channels(selector), commands(selector)));
    parts.removeIf(String::isEmpty);
    return String.join(" ", parts);
  }

  private static String rule(KeyPattern pattern) {
    String access = !pattern.mayWrite() ? "%R" : !pattern.mayRead() ? "%W" : "";
    return access + "~" + pattern.glob();
  }
}
