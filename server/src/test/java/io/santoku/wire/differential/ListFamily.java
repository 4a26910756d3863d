package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;
import java.util.Optional;

/// Lists, mostly of a few different elements so that searches find some.
final class ListFamily implements CommandFamily {
  @Override
  public int weight() {
    return 6;
  }

  @Override
  public List<Command> generate(Dice dice) {
    return dice.oneIn(6) ? blocking(dice) : List.of(plain(dice));
  }

  @Override
  public Optional<Command> readValue(String type, String key) {
    return type.equals("list") ? Optional.of(Command.of("LRANGE", key, 0, -1)) : Optional.empty();
  }

  private static Command plain(Dice dice) {
    String key = dice.key();
    return switch (dice.between(0, 17)) {
      case 0, 1, 2, 3 -> Command.of(dice.oneOf("LPUSH", "RPUSH"), key, elements(dice));
      case 4 -> Command.of(dice.oneOf("LPUSHX", "RPUSHX"), key, elements(dice));
      case 5, 6 -> Command.of(dice.oneOf("LPOP", "RPOP"), key, dice.several(0, 1, dice::integer));
      case 7 -> Command.of("LLEN", key);
      case 8 -> Command.of("LINDEX", key, index(dice));
      case 9 -> Command.of("LSET", key, narrowIndex(dice), element(dice));
      case 10 -> Command.of("LRANGE", key, index(dice), index(dice));
      case 11 -> Command.of("LTRIM", key, dice.oneIn(2) ? "0" : index(dice), index(dice));
      case 12 -> Command.of("LPOS", key, element(dice), dice.several(0, 4, () -> search(dice)));
      case 13 ->
          Command.of("LINSERT", key, either(dice, "BEFORE", "AFTER"), element(dice), element(dice));
      case 14 -> Command.of("LREM", key, dice.oneIn(4) ? "0" : index(dice), element(dice));
      case 15 -> Command.of("LMOVE", key, dice.key(), end(dice), end(dice));
      case 16 -> Command.of("RPOPLPUSH", key, dice.key());
      default -> Command.of("LMPOP", multiPop(dice));
    };
  }

  /// Only the first command of a group is cut short, which could leave a key as the timeout.
  private static List<Command> blocking(Dice dice) {
    String timeout = dice.oneIn(8) ? dice.oneOf("-1", "-0.5", "soon", "", "1e30") : "0.001";
    Command command =
        switch (dice.between(0, 4)) {
          case 0, 1 -> Command.of(dice.oneOf("BLPOP", "BRPOP"), dice.keys(), timeout);
          case 2 -> Command.of("BLMOVE", dice.key(), dice.key(), end(dice), end(dice), timeout);
          case 3 -> Command.of("BRPOPLPUSH", dice.key(), dice.key(), timeout);
          default -> Command.of("BLMPOP", timeout, multiPop(dice));
        };
    return List.of(Command.of("LLEN", dice.key()), command);
  }

  private static List<?> multiPop(Dice dice) {
    List<String> keys = dice.keys();
    return List.of(
        dice.oneIn(10) ? dice.integer() : Integer.toString(keys.size()),
        keys,
        end(dice),
        dice.several(0, dice.oneIn(8) ? 2 : 1, () -> List.of(dice.keyword("COUNT"), count(dice))));
  }

  private static List<String> search(Dice dice) {
    return dice.oneIn(2)
        ? List.of(dice.keyword("RANK"), dice.oneIn(2) ? dice.oneOf("-1", "2", "-2") : index(dice))
        : List.of(dice.keyword("COUNT", "COUNT", "MAXLEN"), count(dice));
  }

  private static String end(Dice dice) {
    return either(dice, "LEFT", "RIGHT");
  }

  private static String either(Dice dice, String first, String second) {
    return dice.oneIn(30) ? "UP" : dice.keyword(first, second);
  }

  private static String count(Dice dice) {
    return dice.oneIn(4) ? dice.integer() : Integer.toString(dice.between(0, 9));
  }

  private static String index(Dice dice) {
    return dice.oneIn(5) ? Integer.toString(dice.between(-300, 300)) : dice.integer();
  }

  /// Redis's `LSET` keeps only the low 32 bits of an index, and so replaces a wrong element.
  private static String narrowIndex(Dice dice) {
    String index = index(dice);
    return index.matches("-?\\d{10,}") ? "1000000" : index;
  }

  private static List<String> elements(Dice dice) {
    return dice.several(1, dice.oneIn(12) ? 300 : 5, () -> element(dice));
  }

  private static String element(Dice dice) {
    return dice.oneIn(10) ? dice.value() : dice.oneOf("a", "a", "b", "c", "1", "");
  }
}
