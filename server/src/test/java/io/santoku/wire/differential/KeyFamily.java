package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// Commands on keys of any type.
final class KeyFamily implements CommandFamily {
  @Override
  public boolean isGeneral() {
    return true;
  }

  @Override
  public List<Command> generate(Dice dice) {
    return List.of(
        switch (dice.between(0, 6)) {
          case 0 -> Command.of(dice.oneOf("DEL", "UNLINK"), dice.keys());
          case 1 -> Command.of(dice.oneOf("EXISTS", "TOUCH"), dice.keys());
          case 2 -> Command.of("TYPE", dice.key());
          case 3, 4 -> Command.of(dice.oneOf("RENAME", "RENAMENX"), dice.key(), dice.key());
          case 5 ->
              Command.of(
                  "COPY", dice.key(), dice.key(), dice.several(0, 3, () -> copyOption(dice)));
          default -> Command.of("MOVE", dice.key(), dice.oneIn(2) ? "1" : dice.database());
        });
  }

  private static List<String> copyOption(Dice dice) {
    return dice.oneIn(2)
        ? List.of(dice.keyword("REPLACE"))
        : List.of(dice.keyword("DB"), dice.database());
  }
}
