package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// Strings as bits and as fields of bits.
final class BitmapFamily implements CommandFamily {
  private static final int FIELD_BYTES = 40;

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    if (dice.oneIn(3)) {
      return fields(dice, key);
    }
    return List.of(
        switch (dice.between(0, 9)) {
          case 0 -> Command.of("SET", key, bitmap(dice));
          case 1, 2 -> Command.of("SETBIT", key, offset(dice), bit(dice));
          case 3 -> Command.of("GETBIT", key, dice.oneIn(9) ? "4294967295" : offset(dice));
          case 4, 5 -> Command.of("BITCOUNT", key, range(dice));
          case 6, 7 -> Command.of("BITPOS", key, bit(dice), range(dice));
          default ->
              Command.of(
                  "BITOP",
                  dice.keyword("AND", "OR", "XOR", "NOT", "DIFF", "DIFF1", "ANDOR", "ONE", "NOR"),
                  key,
                  dice.keys());
        });
  }

  /// Redis hides from `WATCH` a string's growth for steps that all fail, so a write follows `FAIL`.
  private static List<Command> fields(Dice dice, String key) {
    Command command =
        Command.of(
            dice.oneIn(6) ? "BITFIELD_RO" : "BITFIELD", key, dice.several(0, 4, () -> step(dice)));
    return command.words().stream().anyMatch("FAIL"::equalsIgnoreCase)
        ? List.of(command, Command.of("SETRANGE", key, FIELD_BYTES, "x"))
        : List.of(command);
  }

  private static List<String> step(Dice dice) {
    String type =
        dice.oneIn(40)
            ? dice.oneOf("", "i", "u64", "i65", "i0", "u-1", "U8", "x8", "i08")
            : dice.oneOf(
                "i" + dice.between(1, 64), "u" + dice.between(1, 63), "i64", "u63", "i4", "u4");
    String offset =
        dice.oneIn(40)
            ? dice.oneOf("-1", "#", "#-1", "#x", "", "4294967296", "#4294967296")
            : dice.oneOf("0", "#" + dice.between(0, 3), "" + dice.between(0, 200));
    return switch (dice.between(0, 3)) {
      case 0 -> List.of(dice.keyword("GET"), type, offset);
      case 1 ->
          List.of(
              dice.keyword("OVERFLOW"),
              dice.oneIn(20) ? "NOSUCH" : dice.keyword("WRAP", "SAT", "FAIL"));
      default -> List.of(dice.keyword("SET", "INCRBY"), type, offset, operand(dice));
    };
  }

  private static String operand(Dice dice) {
    long power = 1L << dice.between(0, 63);
    return dice.oneIn(2)
        ? dice.integer()
        : Long.toString((dice.oneIn(2) ? power : -power) + dice.between(-1, 1));
  }

  /// Often with long stretches of one bit.
  private static String bitmap(Dice dice) {
    return dice.oneOf("\0", "\u00ff").repeat(dice.between(0, 30))
        + dice.bytes(dice.oneIn(2) ? 0 : dice.between(1, 30));
  }

  private static String bit(Dice dice) {
    return dice.oneIn(12) ? dice.integer() : dice.oneOf("0", "1");
  }

  private static String offset(Dice dice) {
    return switch (dice.between(0, 15)) {
      case 0 -> dice.oneIn(2) ? dice.malformedInteger() : dice.oneOf("-1", "4294967296");
      case 1 -> Integer.toString(8 * dice.nearValueBoundary());
      default -> Integer.toString(dice.between(0, 300));
    };
  }

  private static List<String> range(Dice dice) {
    return List.of(
            position(dice), position(dice), dice.keyword("BIT", "BIT", "BIT", "BYTE", "WORD"))
        .subList(0, Math.min(3, dice.between(0, 5)));
  }

  private static String position(Dice dice) {
    return dice.oneIn(2) ? dice.integer() : Integer.toString(dice.between(-300, 300));
  }
}
