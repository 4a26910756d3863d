package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;
import java.util.function.Supplier;

/// Arithmetic on strings.
final class CounterFamily implements CommandFamily {
  /// Redis computes in the machine's `long double`; Santoku reproduces that of x86-64.
  static final boolean FLOATS_COMPARE =
      List.of("amd64", "x86_64").contains(System.getProperty("os.arch"));

  @Override
  public int weight() {
    return 3;
  }

  @Override
  public String keyKind() {
    return "string";
  }

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    Command arithmetic =
        dice.oneIn(2)
            ? bounded(dice, key)
            : switch (dice.between(0, FLOATS_COMPARE ? 2 : 1)) {
              case 0 -> Command.of(dice.oneOf("INCR", "DECR"), key);
              case 1 -> Command.of(dice.oneOf("INCRBY", "DECRBY"), key, dice.integer());
              default -> Command.of("INCRBYFLOAT", key, decimal(dice));
            };
    if (dice.oneIn(3)) {
      String start = dice.oneIn(3) ? decimal(dice) : dice.integer();
      return List.of(Command.of("SET", key, start, "KEEPTTL"), arithmetic);
    }
    return List.of(arithmetic);
  }

  private static Command bounded(Dice dice, String key) {
    boolean floating = FLOATS_COMPARE && dice.oneIn(2);
    Supplier<String> number = floating ? () -> decimal(dice) : dice::integer;
    return Command.of(
        "INCREX",
        key,
        dice.oneIn(5) ? List.of() : List.of(floating ? "BYFLOAT" : "BYINT", number.get()),
        dice.oneIn(2) ? List.of() : List.of(dice.keyword("SATURATE")),
        dice.several(0, 3, () -> boundedOption(dice, number)));
  }

  private static List<String> boundedOption(Dice dice, Supplier<String> number) {
    return switch (dice.between(0, 9)) {
      case 0, 1 -> Deadlines.option(dice);
      case 2 -> List.of(dice.keyword("ENX", "PERSIST", "SATURATE"));
      case 3 -> Command.of(Deadlines.option(dice), "ENX").words();
      case 4 -> List.of(dice.oneIn(2) ? "PERSIST" : "BYINT");
      default -> List.of(dice.keyword("LBOUND", "UBOUND"), number.get());
    };
  }

  static String decimal(Dice dice) {
    return switch (dice.between(0, 5)) {
      case 0 ->
          dice.oneOf(
              "inf",
              "-Infinity",
              "nan",
              "1e4932",
              "-1e4932",
              "1e4933",
              "1e-4950",
              "1e-5000",
              "0x1.8p3",
              ".5",
              "5.",
              ".",
              "1e",
              "-0.0");
      case 1 -> dice.integer();
      case 2 -> dice.between(-99, 99) + dice.oneOf("e", "E") + dice.between(-25, 25);
      default -> dice.between(-2_000, 2_000) + "." + dice.text("0123456789", dice.between(1, 20));
    };
  }
}
