package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.ArrayList;
import java.util.List;

/// Seeded commands of every family, for a primary whose replica is then compared with it.
final class ReplicatedWrites {
  static final long FIRST_SEED = Long.getLong("differential.seed", 1);

  private static final int TRANSACTIONS = 40;

  private ReplicatedWrites() {}

  /// Every other seed has long transactions, in which changes to a key meet.
  static void run(long seed, Connections primary) {
    var dice = new Dice(seed);
    if (seed % 2 == 0) {
      Sequences.generate(dice, false).forEach(step -> primary.exchange(List.of(step)));
      return;
    }
    for (int i = 0; i < TRANSACTIONS; i++) {
      var commands = new ArrayList<>(List.of(Command.of("MULTI")));
      dice.several(1, 20, dice::commands).forEach(commands::addAll);
      commands.add(Command.of("EXEC"));
      primary.exchange(commands.stream().map(command -> new Step(0, command, true)).toList());
    }
  }
}
