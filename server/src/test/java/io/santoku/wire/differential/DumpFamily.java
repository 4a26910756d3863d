package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Payload;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;

/// `DUMP` and `RESTORE`. The servers write a value in different forms, so each restores its own
/// dump, and the copies are compared. [PayloadExchangeTest] has them read each other's.
final class DumpFamily implements CommandFamily {
  private static final char UNKNOWN_TYPE = 99;

  @Override
  public int weight() {
    return 2;
  }

  @Override
  public String keyKind() {
    return Dice.ANY_KIND;
  }

  @Override
  public List<Command> generate(Dice dice) {
    if (dice.oneIn(3)) {
      return List.of(Command.of("DUMP", dice.key()));
    }
    boolean absolute = dice.oneIn(3);
    String deadline = absolute ? Deadlines.atMillis(dice) : Deadlines.inMillis(dice);
    // In Redis this lifetime overflows, and the value is lost.
    boolean endless = !absolute && deadline.equals(Long.toString(Long.MAX_VALUE));
    Command restore =
        Command.of(
            "RESTORE",
            dice.key(),
            endless || dice.oneIn(2) ? "0" : deadline,
            payload(dice),
            absolute ? List.of(dice.keyword("ABSTTL")) : List.of(),
            dice.several(0, 3, () -> option(dice)));
    // If it came first it might lose its ABSTTL, and a past instant would be a brief lifetime.
    return absolute ? List.of(Command.of("TYPE", dice.key()), restore) : List.of(restore);
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    return command.name().equals("DUMP") && expected.payload() != null && actual.payload() != null;
  }

  @Override
  public Resp followUp(Command command, Resp reply, RespClient client) {
    return command.name().equals("DUMP") && reply.payload() != null
        ? client.query("RESTORE", "copy:" + command.word(1), 0, reply.text(), "REPLACE")
        : reply;
  }

  /// The value itself is never damaged. By default Redis takes packed containers on trust, and it
  /// reads a value that is cut short on into the footer.
  private static String payload(Dice dice) {
    Payload payload = dice.from(Payload.OF_REDIS);
    String body = payload.body();
    String sealed = payload.sealed();
    return switch (dice.between(0, 19)) {
      case 0 -> dice.value();
      case 1 -> UNKNOWN_TYPE + sealed.substring(1);
      case 2 -> Payload.seal(body, dice.from(List.of(0, 6, 14, 15, 79, 81)));
      case 3 -> Payload.seal(UNKNOWN_TYPE + body.substring(1), 12);
      case 4 -> Payload.seal(body + "surplus", 12);
      case 5 -> sealed.substring(0, sealed.length() - Long.BYTES) + "\0".repeat(Long.BYTES);
      default -> sealed;
    };
  }

  private static List<String> option(Dice dice) {
    return dice.oneIn(3)
        ? List.of(dice.keyword("IDLETIME", "FREQ"), dice.oneIn(8) ? "256" : dice.integer())
        : List.of(dice.keyword("REPLACE"));
  }
}
