package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// Writes that depend on the string that is there.
final class ComparisonFamily implements CommandFamily {
  private static final List<String> VALUES = List.of("abc", "12", "");

  /// Those of the values, and one of the right length that is none.
  private static final List<String> DIGESTS =
      List.of("78af5f94892f3950", "7ECD2E572C949F74", "2d06800538d394c2", "z".repeat(16));

  @Override
  public int weight() {
    return 2;
  }

  @Override
  public String keyKind() {
    return "string";
  }

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    return List.of(
        switch (dice.between(0, 7)) {
          case 0 -> Command.of("DIGEST", key);
          case 1 ->
              Command.of(
                  "SET",
                  key,
                  dice.oneIn(2) ? dice.from(VALUES) : dice.bytes(dice.between(0, 1100)));
          case 2 -> Command.of("DELEX", key, dice.several(0, 1, () -> comparison(dice)));
          case 3 -> Command.of("DELEX", key, dice.keyword("IFDEQ", "IFDNE", "NOSUCH"), "short");
          // Never with GET, to which Redis 8.8 would send two replies.
          case 4 -> Command.of("SET", key, "v", dice.keyword("IFDEQ", "IFDNE"), "short");
          default ->
              Command.of("SET", key, dice.from(VALUES), dice.several(1, 3, () -> option(dice)));
        });
  }

  private static List<String> option(Dice dice) {
    return switch (dice.between(0, 5)) {
      case 0 -> Deadlines.option(dice);
      case 1, 2 -> List.of(dice.keyword("GET", "GET", "KEEPTTL", "NX", "XX"));
      default -> comparison(dice);
    };
  }

  private static List<String> comparison(Dice dice) {
    return dice.oneIn(2)
        ? List.of(dice.keyword("IFEQ", "IFNE"), dice.from(VALUES))
        : List.of(dice.keyword("IFDEQ", "IFDNE"), dice.from(DIGESTS));
  }
}
