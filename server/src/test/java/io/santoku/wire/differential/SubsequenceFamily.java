package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// `LCS`, often on strings made to have much in common.
final class SubsequenceFamily implements CommandFamily {
  @Override
  public int weight() {
    return 1;
  }

  @Override
  public String keyKind() {
    return "string";
  }

  @Override
  public List<Command> generate(Dice dice) {
    String first = dice.key();
    String second = dice.key();
    Command compare = Command.of("LCS", first, second, dice.several(0, 3, () -> option(dice)));
    return dice.oneIn(2)
        ? List.of(compare)
        : List.of(Command.of("MSET", first, similarText(dice), second, similarText(dice)), compare);
  }

  private static List<String> option(Dice dice) {
    return dice.oneIn(4)
        ? List.of(dice.keyword("MINMATCHLEN"), dice.oneIn(2) ? "2" : dice.integer())
        : List.of(dice.keyword("IDX", "IDX", "LEN", "WITHMATCHLEN"));
  }

  private static String similarText(Dice dice) {
    return dice.text("aabc", dice.between(0, 80));
  }
}
