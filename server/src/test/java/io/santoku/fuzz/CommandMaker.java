package io.santoku.fuzz;

import io.santoku.redis.RedisDoor;
import io.santoku.redis.command.Group;
import io.santoku.wire.Command;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/// Turns choices into a data command. It follows the declared syntax, but for an occasional slip.
final class CommandMaker {
  private static final Set<Group> NOT_DATA =
      EnumSet.of(Group.PUBSUB, Group.SCRIPTING, Group.CONNECTION, Group.SERVER, Group.SQL);
  private static final Set<String> ALSO =
      Set.of("select", "swapdb", "flushdb", "dbsize", "memory|usage");

  record Form(List<String> name, Group group, Usage usage) {}

  static final List<Form> FORMS =
      RedisDoor.COMMANDS.all().stream()
          .filter(each -> !NOT_DATA.contains(each.group()) || ALSO.contains(each.name()))
          .filter(each -> !each.name().equals("migrate"))
          .map(each ->
              new Form(List.of(each.name().split("\\|")), each.group(), Usage.parse(each.syntax())))
          .toList();

  private final Choices choices;
  private final SampleKeys keys;
  private final Form form;
  private final List<String> words;

  /// How often the next repeated part must come, if an argument has said so.
  private int announced;

  private CommandMaker(Choices choices, SampleKeys keys) {
    this.choices = choices;
    this.keys = keys;
    this.form = choices.from(FORMS);
    this.words = new ArrayList<>(form.name());
  }

  static Command next(Choices choices, SampleKeys keys) {
    var maker = new CommandMaker(choices, keys);
    maker.add(maker.form.usage());
    if (choices.oneIn(8)) {
      maker.slip();
    }
    return new Command(maker.words);
  }

  private void add(Usage usage) {
    switch (usage) {
      case Usage.Word(String text) ->
          words.add(Character.isLowerCase(text.charAt(0)) ? argument(text) : text);
      case Usage.Either(List<List<Usage>> options) ->
          (options.size() == 1 ? options.getFirst() : choices.from(options)).forEach(this::add);
      case Usage.Repeated(Usage part) -> {
        int times = announced > 0 ? announced : 1 + choices.below(3);
        announced = 0;
        for (int i = 0; i < times; i++) {
          add(part);
        }
      }
    }
  }

  private String argument(String name) {
    return switch (name) {
      case "key", "key1", "key2", "newkey", "source", "destination" ->
          choices.oneIn(6)
              ? "missing"
              : choices.from(choices.oneIn(6) ? keys.all() : keys.of(form.group()));
      case "numkeys", "numfields", "numids" -> {
        announced = 1 + choices.below(3);
        yield Integer.toString(announced);
      }
      default -> choices.from(BoundaryWords.suiting(form.name().getFirst(), name));
    };
  }

  /// Adds, drops, replaces or repeats arguments. The name stays.
  private void slip() {
    List<String> arguments = words.subList(form.name().size(), words.size());
    if (arguments.isEmpty()) {
      arguments.add(choices.rawText());
      return;
    }
    int place = choices.below(arguments.size());
    switch (choices.below(6)) {
      case 0 -> arguments.remove(place);
      case 1 -> arguments.subList(place, arguments.size()).clear();
      case 2 -> arguments.set(place, choices.from(BoundaryWords.ALL));
      case 3 -> arguments.set(place, choices.rawText());
      case 4 -> arguments.add(place, choices.from(arguments));
      default -> arguments.addAll(List.copyOf(arguments.subList(place, arguments.size())));
    }
  }
}
