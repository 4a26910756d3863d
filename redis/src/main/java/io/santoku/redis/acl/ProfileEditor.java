package io.santoku.redis.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.network.user.PasswordDigest;
import io.santoku.network.user.Profile;
import io.santoku.network.user.Selector;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.text.Words;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Applies the rules of `ACL SETUSER` to a copy of a profile.
final class ProfileEditor {
  private final CommandTable table;
  private final Profile blank;
  private final List<PasswordDigest> passwords = new ArrayList<>();
  private final List<Selector> extraSelectors = new ArrayList<>();
  private SelectorEditor root;
  private boolean isEnabled;
  private boolean takesAnyPassword;
  private boolean trustsPayloads;

  private ProfileEditor(CommandTable table, Profile blank) {
    this.table = table;
    this.blank = blank;
    this.root = blankSelector();
  }

  /// Throws a [RuleException] at the first bad rule.
  ///
  /// @param blank what a new user, a new selector and `reset` start from
  /// @param start null for a new user
  static Profile edit(
      CommandTable table, Profile blank, @Nullable Profile start, List<String> words) {
    var editor = new ProfileEditor(table, blank);
    editor.startFrom(start == null ? blank : start);
    for (String rule : joinSelectors(words)) {
      try {
        editor.apply(rule);
      } catch (RuleException fault) {
        throw fault.in(rule);
      }
    }
    return editor.result();
  }

  /// A selector in parentheses may come as several words.
  private static List<String> joinSelectors(List<String> words) {
    var rules = new ArrayList<String>();
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String first = rest.next();
      var rule = new StringBuilder(first);
      while (first.startsWith("(") && rule.charAt(rule.length() - 1) != ')') {
        if (!rest.hasNext()) {
          throw RuleException.unmatchedParenthesis(first);
        }
        rule.append(' ').append(rest.next());
      }
      rules.add(rule.toString());
    }
    rules.removeIf(String::isEmpty);
    return rules;
  }

  private void startFrom(Profile profile) {
    isEnabled = profile.isEnabled();
    trustsPayloads = profile.trustsPayloads();
    resetPasswords(profile.takesAnyPassword());
    passwords.addAll(profile.passwords());
    root = new SelectorEditor(table, profile.selectors().getFirst());
    extraSelectors.clear();
    profile.selectors().stream().skip(1).forEach(extraSelectors::add);
  }

  private Profile result() {
    var selectors = new ArrayList<>(extraSelectors);
    selectors.addFirst(root.result());
    return new Profile(isEnabled, takesAnyPassword, passwords, trustsPayloads, selectors);
  }

  private void apply(String rule) {
    switch (Words.lowerCase(rule)) {
      case "on" -> isEnabled = true;
      case "off" -> isEnabled = false;
      case "skip-sanitize-payload" -> trustsPayloads = true;
      case "sanitize-payload" -> trustsPayloads = false;
      case "nopass" -> resetPasswords(true);
      case "resetpass" -> resetPasswords(false);
      case "clearselectors" -> extraSelectors.clear();
      case "reset" -> startFrom(blank);
      default -> {
        switch (rule.charAt(0)) {
          case '>' -> addPassword(ofPassword(rule));
          case '#' -> addPassword(ofHash(rule));
          case '<' -> removePassword(ofPassword(rule));
          case '!' -> removePassword(ofHash(rule));
          case '(' -> addSelector(rule.substring(1, rule.length() - 1));
          default -> root.apply(rule);
        }
      }
    }
  }

  private void resetPasswords(boolean takesAny) {
    takesAnyPassword = takesAny;
    passwords.clear();
  }

  private void addPassword(PasswordDigest password) {
    takesAnyPassword = false;
    int known = passwords.indexOf(password);
    if (known < 0) {
      passwords.add(password);
    } else if (password.doubleSha1() != null) {
      passwords.set(known, password);
    }
  }

  private void removePassword(PasswordDigest password) {
    if (!passwords.remove(password)) {
      throw new RuleException("The password you are trying to remove from the user does not exist");
    }
  }

  private void addSelector(String rules) {
    SelectorEditor selector = blankSelector();
    for (String rule : Words.unquoted(rules)) {
      selector.apply(rule);
      // Read back from a file, it would end the selector, and give the user the rules after it.
      if (rule.endsWith(")")) {
        throw RuleException.syntax();
      }
    }
    extraSelectors.add(selector.result());
  }

  private SelectorEditor blankSelector() {
    return new SelectorEditor(table, blank.selectors().getFirst());
  }

  private static PasswordDigest ofPassword(String rule) {
    return PasswordDigest.of(rule.substring(1).getBytes(ISO_8859_1));
  }

  private static PasswordDigest ofHash(String rule) {
    PasswordDigest digest = PasswordDigest.parse(rule.substring(1));
    if (digest == null) {
      throw new RuleException(
          "The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters");
    }
    return digest;
  }
}
