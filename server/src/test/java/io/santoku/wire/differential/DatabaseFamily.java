package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// Commands on whole databases. Flushes are rare, so that data has time to build up.
final class DatabaseFamily implements CommandFamily {
  @Override
  public int weight() {
    return 1;
  }

  @Override
  public boolean isGeneral() {
    return true;
  }

  @Override
  public List<Command> generate(Dice dice) {
    return List.of(
        switch (dice.between(0, 7)) {
          case 0 ->
              Command.of(dice.oneOf("FLUSHDB", "FLUSHALL"), dice.keywords(2, "SYNC", "ASYNC"));
          case 1, 2 -> Command.of("SWAPDB", dice.database(), dice.database());
          case 3, 4 -> Command.of("SELECT", dice.database());
          default -> Command.of("DBSIZE");
        });
  }
}
