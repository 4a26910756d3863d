package io.santoku.console.terminal;

import static java.util.stream.Collectors.joining;

import io.santoku.redis.client.Answer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// What is shown while a command is typed.
///
/// @param name in capitals, such as `CONFIG GET`
/// @param syntax of its arguments
record CommandHint(String name, String syntax, String summary) {
  /// Of the commands and subcommands in a reply to `COMMAND DOCS`, in the order of their names.
  static List<CommandHint> allIn(Answer docs) {
    return hintsIn(docs).sorted(Comparator.comparing(CommandHint::name)).toList();
  }

  private static Stream<CommandHint> hintsIn(Answer docs) {
    return docs.isNil()
        ? Stream.empty()
        : docs.fields().entrySet().stream()
            .flatMap(each -> hintsOf(each.getKey(), each.getValue()));
  }

  private static Stream<CommandHint> hintsOf(String name, Answer doc) {
    var hint =
        new CommandHint(
            name.replace('|', ' ').toUpperCase(Locale.ROOT),
            argumentsOf(doc, " "),
            doc.field("summary").text());
    return Stream.concat(Stream.of(hint), hintsIn(doc.field("subcommands")));
  }

  private static String argumentsOf(Answer parent, String separator) {
    return itemsOf(parent.field("arguments"))
        .map(CommandHint::syntaxOf)
        .collect(joining(separator));
  }

  private static String syntaxOf(Answer argument) {
    List<String> flags = itemsOf(argument.field("flags")).map(Answer::text).toList();
    String type = argument.field("type").text();
    Answer keyword = argument.field("token");
    String syntax =
        switch (type) {
          case "pure-token" -> "";
          case "block" -> argumentsOf(argument, " ");
          case "oneof" -> argumentsOf(argument, " | ");
          default -> argument.field("name").text();
        };
    if (type.equals("oneof") && !(flags.contains("optional") && keyword.isNil())) {
      syntax = "(" + syntax + ")";
    }
    if (flags.contains("multiple")) {
      syntax = type.equals("block") ? syntax + " [" + syntax + " ...]" : syntax + " ...";
    }
    if (!keyword.isNil()) {
      syntax = (keyword.text() + " " + syntax).strip();
    }
    return flags.contains("optional") ? "[" + syntax + "]" : syntax;
  }

  private static Stream<Answer> itemsOf(Answer list) {
    return list.isNil() ? Stream.empty() : list.items().stream();
  }
}
