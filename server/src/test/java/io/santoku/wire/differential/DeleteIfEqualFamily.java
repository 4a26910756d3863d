package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.RealRedis;
import java.util.List;

/// `DELIFEQ`, which only Valkey has.
final class DeleteIfEqualFamily implements CommandFamily {
  @Override
  public int weight() {
    return 1;
  }

  @Override
  public String reference() {
    return RealRedis.VALKEY;
  }

  @Override
  public List<Command> generate(Dice dice) {
    String value = dice.oneIn(4) ? dice.value() : dice.oneOf("a", "ab", "1", "01", "");
    return List.of(Command.of(dice.oneOf("SET", "DELIFEQ", "DELIFEQ"), dice.key(), value));
  }
}
