package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;
import java.util.Optional;

/// Reading and writing strings, whole and in part.
final class StringFamily implements CommandFamily {
  @Override
  public int weight() {
    return 8;
  }

  @Override
  public List<Command> generate(Dice dice) {
    return switch (dice.between(0, 11)) {
      case 0, 1 ->
          List.of(
              Command.of(
                  "SET", dice.key(), dice.value(), dice.several(1, 3, () -> setOption(dice))));
      case 2 -> setSeveralWithOptions(dice);
      default -> List.of(single(dice));
    };
  }

  @Override
  public Optional<Command> readValue(String type, String key) {
    return type.equals("string") ? Optional.of(Command.of("GET", key)) : Optional.empty();
  }

  private static Command single(Dice dice) {
    String key = dice.key();
    return switch (dice.between(0, 13)) {
      case 0, 1 -> Command.of("SET", key, dice.value());
      case 2, 3 -> Command.of("GET", key);
      case 4 -> Command.of(dice.oneOf("SETNX", "GETSET"), key, dice.value());
      case 5 ->
          dice.oneIn(2)
              ? Command.of("SETEX", key, Deadlines.inSeconds(dice), dice.value())
              : Command.of("PSETEX", key, Deadlines.inMillis(dice), dice.value());
      case 6 -> Command.of(dice.oneOf("GETDEL", "STRLEN"), key);
      case 7 -> Command.of("GETEX", key, dice.several(0, 2, () -> getexOption(dice)));
      case 8 -> Command.of("MGET", dice.keys());
      case 9 ->
          Command.of(
              dice.oneOf("MSET", "MSETNX"),
              dice.keys().stream().map(each -> List.of(each, dice.value())).toList());
      case 10, 11 -> Command.of("APPEND", key, dice.value());
      case 12 -> Command.of(dice.oneOf("GETRANGE", "SUBSTR"), key, offset(dice), offset(dice));
      default -> Command.of("SETRANGE", key, offset(dice), dice.value());
    };
  }

  /// Redis stores a key whose deadline has passed, and `DBSIZE` counts it until some timer fires.
  /// Looking the key up removes it at once.
  private static List<Command> setSeveralWithOptions(Dice dice) {
    List<String> keys = dice.keys();
    return List.of(
        Command.of(
            "MSETEX",
            dice.oneIn(10) ? dice.oneOf("0", "-1", "x", "999", "2147483648") : keys.size(),
            keys.stream().map(key -> List.of(key, dice.value())).toList(),
            dice.several(0, 2, () -> setOption(dice))),
        Command.of("EXISTS", keys));
  }

  private static List<String> setOption(Dice dice) {
    return dice.oneIn(3)
        ? Deadlines.option(dice)
        : List.of(
            dice.keyword(
                "NX", "XX", "GET", "GET", "KEEPTTL", dice.oneIn(5) ? "PERSIST" : "KEEPTTL"));
  }

  private static List<String> getexOption(Dice dice) {
    return dice.oneIn(3)
        ? List.of(dice.keyword("PERSIST", "PERSIST", "KEEPTTL", "NX", "GET"))
        : Deadlines.option(dice);
  }

  /// Never one so large, yet allowed, that `SETRANGE` would fill hundreds of megabytes.
  private static String offset(Dice dice) {
    return switch (dice.between(0, 15)) {
      case 0 -> Integer.toString(dice.nearValueBoundary());
      case 1 -> Integer.toString(-dice.nearValueBoundary());
      case 2 -> Integer.toString(512 << 20);
      default -> dice.integer();
    };
  }
}
