package io.santoku.wire.access;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Requests for every command, made from the syntax in `COMMAND DOCS`. That is written apart from
/// the declarations of keys which the ACL goes by, so a key that they leave out shows up here.
final class CommandSamples {
  /// Stands for a key in a sample.
  static final String ANY_KEY = "<key>";

  private static final String KEY_COUNT = "<numkeys>";

  private CommandSamples() {}

  /// For each command, one with only what is required, and one for each option that has a key.
  static Stream<Command> allIn(Resp docs) {
    return IntStream.range(0, docs.elements().size() / 2)
        .boxed()
        .flatMap(i -> {
          Resp doc = docs.get(2 * i + 1);
          List<String> name = List.of(docs.get(2 * i).text().split("\\|"));
          Resp subcommands = optional(doc, "subcommands");
          return subcommands.elements().isEmpty()
              ? sequences(optional(doc, "arguments").elements()).stream()
                  .map(words -> Command.of(name, consistent(words)))
              : allIn(subcommands);
        });
  }

  /// Makes the words that depend on the keys agree with them.
  private static List<String> consistent(List<String> words) {
    long keys =
        words.stream().dropWhile(word -> !word.equals(KEY_COUNT)).filter(ANY_KEY::equals).count();
    var complete = new ArrayList<>(words);
    complete.replaceAll(word -> word.equals(KEY_COUNT) ? Long.toString(keys) : word);
    if (words.contains("STREAMS")) {
      complete.addAll(Collections.nCopies(Collections.frequency(words, ANY_KEY) - 1, "1"));
    }
    if (words.contains("KEYS")) {
      complete.set(words.indexOf(ANY_KEY), ""); // MIGRATE takes one key or a list.
    }
    return complete;
  }

  /// The first is the shortest, and each of the others differs from it in one argument.
  private static List<List<String>> sequences(List<Resp> arguments) {
    List<List<List<String>>> forms = arguments.stream().map(CommandSamples::forms).toList();
    var all = new ArrayList<List<String>>();
    all.add(forms.stream().flatMap(each -> each.getFirst().stream()).toList());
    for (int varied = 0; varied < forms.size(); varied++) {
      for (List<String> form : forms.get(varied).stream().skip(1).toList()) {
        var words = new ArrayList<String>();
        for (int i = 0; i < forms.size(); i++) {
          words.addAll(i == varied ? form : forms.get(i).getFirst());
        }
        all.add(words);
      }
    }
    return all;
  }

  /// The shortest, and then the others that have a key.
  private static List<List<String>> forms(Resp argument) {
    List<Resp> parts = optional(argument, "arguments").elements();
    List<String> flags = optional(argument, "flags").texts();
    Resp token = optional(argument, "token");
    List<List<String>> values =
        switch (argument.field("type").text()) {
          case "key" -> List.of(List.of(ANY_KEY));
          case "pure-token" -> List.of(List.of());
          case "block" -> sequences(parts);
          case "oneof" -> parts.stream().flatMap(part -> forms(part).stream()).toList();
          default ->
              List.of(List.of(argument.field("name").text().equals("numkeys") ? KEY_COUNT : "1"));
        };
    var forms = new ArrayList<List<String>>();
    if (flags.contains("optional")) {
      forms.add(List.of());
    }
    for (List<String> value : values) {
      List<String> keyword = token.type() == '*' ? List.of() : List.of(token.text());
      if (forms.isEmpty() || value.contains(ANY_KEY)) {
        forms.add(Command.of(keyword, value).words());
      }
      if (flags.contains("multiple") && value.contains(ANY_KEY)) {
        forms.add(Command.of(keyword, value, value).words());
      }
    }
    return forms;
  }

  /// An empty array if there is no such field.
  private static Resp optional(Resp map, String name) {
    return map.elements().contains(Resp.bulk(name)) ? map.field(name) : Resp.array(List.of());
  }
}
