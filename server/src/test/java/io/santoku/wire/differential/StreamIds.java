package io.santoku.wire.differential;

import java.util.List;

/// IDs from a range so small that commands often name the same entries. None comes from a clock.
final class StreamIds {
  private static final String HIGHEST = "18446744073709551615";

  /// Around the sizes at which an entry's key changes its form, and the ends of the range.
  private static final List<String> LARGE =
      List.of(
          "65534",
          "65535",
          "65536",
          "140737488355326",
          "140737488355327",
          "140737488355328",
          "9223372036854775807",
          "9223372036854775808",
          "18446744073709551614",
          HIGHEST);

  private static final List<String> ODD =
      List.of(
          "",
          "-",
          "+",
          "(",
          "(-",
          "0",
          "0-0",
          "1-",
          "-1",
          "1-2-3",
          "1--1",
          "1--0",
          "2--01",
          "+2-+1",
          " 3-\t1",
          "3 ",
          "02-01",
          "2-1\0x",
          "0".repeat(126) + "2",
          "0".repeat(127) + "2",
          "x",
          "18446744073709551616",
          "1-184467440737095516150",
          HIGHEST + "-" + HIGHEST);

  private StreamIds() {}

  static String any(Dice dice) {
    if (dice.oneIn(25)) {
      return dice.from(ODD);
    }
    return millis(dice) + (dice.oneIn(6) ? "" : "-" + sequence(dice));
  }

  static List<String> several(Dice dice) {
    return dice.several(1, 6, () -> any(dice));
  }

  /// For a new entry.
  static String next(Dice dice) {
    return dice.oneIn(4) ? any(dice) : millis(dice) + "-*";
  }

  /// One end of a range, of which `open` is the furthest.
  static String bound(Dice dice, String open) {
    return dice.oneIn(2) ? open : (dice.oneIn(4) ? "(" : "") + any(dice);
  }

  private static String millis(Dice dice) {
    return dice.oneIn(60)
        ? dice.from(LARGE)
        : Integer.toString(dice.between(dice.between(0, 3), 3));
  }

  private static String sequence(Dice dice) {
    return dice.oneIn(40)
        ? dice.from(LARGE)
        : Integer.toString(dice.between(0, dice.between(0, 9)));
  }
}
