package io.santoku.fuzz;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// The syntax that a command declares, such as `key [NX|XX] (field value)...`, as a tree.
sealed interface Usage {
  /// A keyword, or in lower case the name of an argument.
  record Word(String text) implements Usage {}

  record Repeated(Usage part) implements Usage {}

  /// One of several sequences. What is optional has an empty one first.
  record Either(List<List<Usage>> options) implements Usage {}

  static Usage parse(String syntax) {
    String shortened = syntax.replaceAll("(\\w[\\w ]*) \\[\\1 \\.\\.\\.]", "($1)...");
    var tokens = new ArrayDeque<String>();
    Pattern.compile("\\.\\.\\.|[\\w-]+|\\S")
        .matcher(shortened)
        .results()
        .map(MatchResult::group)
        .forEach(tokens::add);
    return readGroup(tokens, false);
  }

  private static Usage readGroup(Deque<String> tokens, boolean isOptional) {
    List<List<Usage>> options = new ArrayList<>(isOptional ? List.of(List.of()) : List.of());
    options.add(new ArrayList<>());
    while (!tokens.isEmpty()) {
      List<Usage> sequence = options.getLast();
      String token = tokens.remove();
      switch (token) {
        case ")", "]" -> {
          return new Either(options);
        }
        case "(", "[" -> sequence.add(readGroup(tokens, token.equals("[")));
        case "|" -> options.add(new ArrayList<>());
        case "..." -> sequence.add(new Repeated(sequence.removeLast()));
        default -> sequence.add(new Word(token));
      }
    }
    return new Either(options);
  }
}
