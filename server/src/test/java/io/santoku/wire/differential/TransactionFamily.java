package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.ArrayList;
import java.util.List;

/// Transactions, both whole and as loose commands between which other connections get their turn.
final class TransactionFamily implements CommandFamily {
  @Override
  public boolean isGeneral() {
    return true;
  }

  @Override
  public List<Command> generate(Dice dice) {
    return switch (dice.between(0, 15)) {
      case 0 -> List.of(Command.of("MULTI"));
      case 1, 2, 3, 4 -> List.of(Command.of("EXEC"));
      case 5 -> List.of(Command.of(dice.oneOf("DISCARD", "UNWATCH")));
      case 6, 7, 8 -> List.of(Command.of("WATCH", dice.key()));
      case 9 -> List.of(Command.of("WATCH", dice.keys()));
      case 10, 11 -> watchOneCommand(dice);
      default -> block(dice);
    };
  }

  /// Shows exactly whether a command counts as a change, as one that fails or does nothing may not.
  private static List<Command> watchOneCommand(Dice dice) {
    var commands = new ArrayList<>(List.of(Command.of("WATCH", dice.keys())));
    commands.addAll(dice.commands());
    commands.addAll(List.of(Command.of("MULTI"), Command.of("EXEC")));
    return commands;
  }

  private static List<Command> block(Dice dice) {
    var commands = new ArrayList<>(List.of(Command.of("MULTI")));
    dice.several(0, 5, dice::commands).forEach(commands::addAll);
    commands.add(Command.of("EXEC"));
    return commands;
  }
}
