package io.santoku.redis.admin;

import io.santoku.redis.protocol.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A command's usage line as the tree of arguments that `COMMAND DOCS` gives, from which redis-cli
/// makes its hints.
///
/// `[ ]` is optional, `( )` groups, `|` parts alternatives and `...` repeats what precedes it. A
/// word in capitals is a keyword, and any other word stands for a value.
final class Syntax {
  private static final Pattern TOKEN = Pattern.compile("\\.\\.\\.|[\\[\\]()|]|[^\\s\\[\\]()|.]+");

  private static final class Argument {
    final String name;
    final String type;
    final List<Argument> children;
    final List<String> flags = new ArrayList<>();
    @Nullable String keyword;

    Argument(String name, String type, List<Argument> children) {
      this.name = name;
      this.type = type;
      this.children = children;
    }
  }

  private final List<String> tokens;
  private int next;

  private Syntax(String usage) {
    this.tokens = TOKEN.matcher(usage).results().map(match -> match.group()).toList();
  }

  static void reply(String usage, Reply reply) {
    var syntax = new Syntax(usage);
    List<Argument> arguments = syntax.sequence();
    assert syntax.next == syntax.tokens.size() : "Alternatives need brackets: " + usage;
    reply(arguments, reply);
  }

  private static void reply(List<Argument> arguments, Reply reply) {
    reply.array(arguments.size());
    for (Argument argument : arguments) {
      reply.map(
          2L
              + (argument.keyword == null ? 0 : 1)
              + (argument.flags.isEmpty() ? 0 : 1)
              + (argument.children.isEmpty() ? 0 : 1));
      reply.field("name", argument.name);
      reply.field("type", argument.type);
      if (argument.keyword != null) {
        reply.field("token", argument.keyword);
      }
      if (!argument.flags.isEmpty()) {
        reply.bulk("flags");
        reply.statusSet(argument.flags);
      }
      if (!argument.children.isEmpty()) {
        reply.bulk("arguments");
        reply(argument.children, reply);
      }
    }
  }

  private List<Argument> sequence() {
    var arguments = new ArrayList<Argument>();
    while (next < tokens.size() && !"])|".contains(tokens.get(next))) {
      String token = tokens.get(next++);
      switch (token) {
        case "..." -> arguments.getLast().flags.add("multiple");
        case "(" -> arguments.add(group());
        case "[" -> {
          arguments.add(group());
          arguments.getLast().flags.addFirst("optional");
        }
        default -> arguments.add(word(token));
      }
    }
    return arguments;
  }

  private Argument group() {
    var alternatives = new ArrayList<Argument>();
    do {
      alternatives.add(block(sequence()));
    } while (tokens.get(next++).equals("|"));
    return alternatives.size() == 1
        ? alternatives.getFirst()
        : new Argument("choice", "oneof", alternatives);
  }

  private static Argument block(List<Argument> parts) {
    Argument first = parts.getFirst();
    if (parts.size() == 1) {
      return first;
    }
    if (first.type.equals("pure-token")) {
      Argument value = block(parts.subList(1, parts.size()));
      if (value.keyword == null && !value.flags.contains("optional")) {
        value.keyword = first.keyword;
        return value;
      }
    }
    return new Argument(first.name + "-block", "block", parts);
  }

  private static Argument word(String word) {
    String name = word.toLowerCase(Locale.ROOT);
    if (name.equals(word)) {
      return new Argument(
          name, name.matches("(new)?key\\d?|source|destination") ? "key" : "string", List.of());
    }
    var keyword = new Argument(name, "pure-token", List.of());
    keyword.keyword = word;
    return keyword;
  }
}
