package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// `SORT` and `SORT_RO`, each time on a collection made for it, with keys for its patterns to find.
///
/// Redis leaves some orders to chance: that of a set that is not sorted, and that of elements that
/// tie under `ALPHA`, unless it sorts a whole list. Requests that would show them are not made.
final class SortFamily implements CommandFamily {
  private static final String SOURCE = "sort:source";

  private static final List<String> NUMBERS =
      List.of(
          "0",
          "-0",
          "1",
          "1.0",
          "01",
          "+1",
          "2",
          "-3",
          "10",
          "2.5",
          "1e1",
          "0x10",
          "inf",
          "-inf",
          "9e308",
          "1e-330",
          "9007199254740992",
          "9007199254740993");
  private static final List<String> WORDS =
      List.of(
          "",
          "a",
          "B",
          "ab",
          " 1",
          "1 ",
          "nan",
          "1e400",
          "\u00ff",
          "eight-b.",
          "eight-b.1",
          "eight-b.2",
          "w".repeat(200));
  private static final List<String> TEXTS_WITH_ZEROS = List.of("a\0", "a\0b", "a\0a", "1\0", "\0");

  private static final List<String> PATTERNS =
      List.of(
          "sort:w*",
          "sort:w*",
          "sort:h*->f",
          "sort:h*->f",
          "sort:h*->g",
          "sort:h*",
          "sort:w*->f",
          "sort:h*->",
          "sort:w**",
          "sort:w*\0",
          "sort:h*->f\0",
          "sort:none*");
  private static final List<String> CONSTANTS = List.of("nosort", "#", "", "sort:w1", "#\0", "\0*");

  @Override
  public String keyKind() {
    return "list";
  }

  @Override
  public List<Command> generate(Dice dice) {
    String type = dice.oneOf("list", "list", "set", "zset");
    boolean alpha = dice.oneIn(2);
    boolean limited = dice.oneIn(2);
    boolean stores = dice.oneIn(4);
    boolean keepsTies = type.equals("list") && !limited;
    boolean numeric = dice.oneIn(2) || (!alpha && !dice.oneIn(4));
    List<String> elements =
        dice.several(1, dice.oneIn(10) ? 200 : 12, () -> text(dice, numeric, keepsTies || stores));

    var options = new ArrayList<List<String>>();
    if (dice.oneIn(2) && (!alpha || keepsTies)) {
      options.add(List.of(dice.keyword("BY"), dice.from(PATTERNS)));
    }
    if (dice.oneIn(5) && (stores || !type.equals("set"))) {
      options.add(List.of(dice.keyword("BY"), dice.from(CONSTANTS)));
    }
    if (alpha) {
      options.add(List.of(dice.keyword("ALPHA")));
    }
    if (limited) {
      options.add(List.of(dice.keyword("LIMIT"), dice.integer(), dice.integer()));
    }
    if (stores) {
      options.add(List.of(dice.keyword("STORE"), dice.oneIn(8) ? SOURCE : dice.key()));
    }
    options.addAll(dice.several(0, 2, () -> List.of(dice.keyword("ASC", "DESC"))));
    options.addAll(dice.several(0, dice.oneIn(2) ? 3 : 0, () -> get(dice)));
    var shuffled = new ArrayList<List<String>>();
    options.forEach(option -> shuffled.add(dice.between(0, shuffled.size()), option));
    if (dice.oneIn(20)) {
      shuffled.add(List.of(dice.oneOf("BY", "GET", "STORE", "LIMIT", "surplus")));
    }

    var commands = new ArrayList<Command>();
    // First, where a command may lose or gain words, is one on a key of any type.
    commands.add(Command.of("SORT", dice.key(Dice.ANY_KIND)));
    commands.add(Command.of("DEL", SOURCE));
    commands.add(fill(type, elements, dice));
    elements.stream().limit(dice.between(0, 6)).forEach(each -> commands.add(weigh(each, dice)));
    commands.add(Command.of(dice.oneIn(4) ? "SORT_RO" : "SORT", SOURCE, shuffled));
    return commands;
  }

  private static Command fill(String type, List<String> elements, Dice dice) {
    return switch (type) {
      case "list" -> Command.of("RPUSH", SOURCE, elements);
      case "set" -> Command.of("SADD", SOURCE, elements);
      default ->
          Command.of(
              "ZADD",
              SOURCE,
              elements.stream().flatMap(each -> Stream.of(dice.between(0, 3), each)).toList());
    };
  }

  private static Command weigh(String element, Dice dice) {
    String weight = text(dice, !dice.oneIn(12), true);
    return dice.oneIn(2)
        ? Command.of("SET", "sort:w" + element, weight)
        : Command.of("HSET", "sort:h" + element, "f", weight);
  }

  private static List<String> get(Dice dice) {
    return List.of(dice.keyword("GET"), dice.from(dice.oneIn(3) ? CONSTANTS : PATTERNS));
  }

  private static String text(Dice dice, boolean numeric, boolean mayHaveZeros) {
    if (numeric || dice.oneIn(3)) {
      return dice.oneIn(4) ? Integer.toString(dice.between(-99, 99)) : dice.from(NUMBERS);
    }
    return dice.from(mayHaveZeros && dice.oneIn(3) ? TEXTS_WITH_ZEROS : WORDS);
  }
}
