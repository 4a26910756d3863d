package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.util.List;

/// Setting, reading and removing deadlines.
final class ExpiryFamily implements CommandFamily {
  @Override
  public int weight() {
    return 3;
  }

  @Override
  public boolean isGeneral() {
    return true;
  }

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    List<String> conditions = dice.keywords(2, "NX", "XX", "GT", "LT");
    return List.of(
        switch (dice.between(0, 7)) {
          case 0 -> Command.of("EXPIRE", key, Deadlines.inSeconds(dice), conditions);
          case 1 -> Command.of("PEXPIRE", key, Deadlines.inMillis(dice), conditions);
          case 2 -> Command.of("EXPIREAT", key, Deadlines.atSeconds(dice), conditions);
          case 3 -> Command.of("PEXPIREAT", key, Deadlines.atMillis(dice), conditions);
          case 4 -> Command.of("PERSIST", key);
          default -> Command.of(dice.oneOf("TTL", "PTTL", "EXPIRETIME", "PEXPIRETIME"), key);
        });
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    if (!isPositive(expected) || !isPositive(actual)) {
      return false;
    }
    long time = expected.asLong();
    long gap = Math.abs(time - actual.asLong());
    return switch (command.name()) {
      case "TTL" -> gap <= Deadlines.SLACK_MILLIS / 1_000;
      case "PTTL" -> gap <= Deadlines.SLACK_MILLIS;
      case "EXPIRETIME" ->
          gap <= Deadlines.SLACK_MILLIS / 1_000 && !Deadlines.isAbsolute(time * 1_000);
      case "PEXPIRETIME" -> gap <= Deadlines.SLACK_MILLIS && !Deadlines.isAbsolute(time);
      default -> false;
    };
  }

  private static boolean isPositive(Resp reply) {
    return reply.type() == ':' && reply.asLong() > 0;
  }
}
