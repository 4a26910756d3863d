package io.santoku.redis.acl;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A rule that cannot be applied. The message is Redis's, and holds no password.
public final class RuleException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED_CHARS = 256;
  private static final Pattern PASSWORD_MARK = Pattern.compile("(^|[\\s(])[<>#!]");

  private final String reason;

  RuleException(String reason) {
    this(reason, reason);
  }

  private RuleException(String message, String reason) {
    super(message);
    this.reason = reason;
  }

  static RuleException syntax() {
    return new RuleException("Syntax error");
  }

  static RuleException unmatchedParenthesis(String start) {
    return new RuleException(
        "Unmatched parenthesis in acl selector starting at '" + quote(start) + "'.",
        "Unmatched parenthesis in selector definition");
  }

  /// The same fault, as `ACL SETUSER` reports it.
  RuleException in(String rule) {
    return new RuleException(
        "Error in ACL SETUSER modifier '" + quote(rule) + "': " + reason, reason);
  }

  /// The fault without the rule, which in a file may be half of a password with a space in it.
  public String reason() {
    return reason;
  }

  private static String quote(String rule) {
    String start = rule.substring(0, Math.min(rule.length(), MAX_QUOTED_CHARS));
    Matcher mark = PASSWORD_MARK.matcher(start);
    return mark.find() ? start.substring(0, mark.end()) + "(redacted)" : start;
  }
}
