package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// The commands on sets.
final class SetFamily implements CommandFamily {
  /// More than any set here holds.
  private static final String EVERY_MEMBER = "100000";

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    if (dice.oneIn(12)) {
      return pop(dice, key);
    }
    return List.of(
        switch (dice.between(0, 12)) {
          case 0, 1, 2, 3 -> Command.of("SADD", key, members(dice));
          case 4 -> Command.of(dice.oneOf("SREM", "SMISMEMBER"), key, members(dice));
          case 5 -> Command.of("SISMEMBER", key, member(dice));
          case 6 -> Command.of(dice.oneOf("SCARD", "SMEMBERS"), key);
          case 7 -> Command.of("SMOVE", key, dice.key(), member(dice));
          case 8 -> Command.of(dice.oneOf("SINTER", "SUNION", "SDIFF"), dice.keys());
          case 9 ->
              Command.of(dice.oneOf("SINTERSTORE", "SUNIONSTORE", "SDIFFSTORE"), key, dice.keys());
          case 10 -> countCommon(dice);
          case 11 -> Unordered.scan(dice, "SSCAN", key);
          default -> Command.of("SRANDMEMBER", key, dice.several(0, 1, () -> sampleSize(dice)));
        });
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    return switch (command.name()) {
      case "SMEMBERS", "SINTER", "SUNION", "SDIFF" -> Unordered.haveSameItems(expected, actual, 1);
      case "SSCAN" -> Unordered.isScanStep(expected) && Unordered.isScanStep(actual);
      case "SRANDMEMBER", "SPOP" ->
          command.words().contains(EVERY_MEMBER)
              ? Unordered.haveSameItems(expected, actual, 1)
              : Unordered.haveSameShape(expected, actual);
      default -> false;
    };
  }

  @Override
  public Resp followUp(Command command, Resp reply, RespClient client) {
    return command.name().equals("SSCAN") ? Unordered.finishScan(command, reply, client, 1) : reply;
  }

  @Override
  public Optional<Command> readValue(String type, String key) {
    return type.equals("set") ? Optional.of(Command.of("SMEMBERS", key)) : Optional.empty();
  }

  /// Whatever was left to chance is popped as well. `SPOP` does not come first, where it might lose
  /// its count.
  private static List<Command> pop(Dice dice, String key) {
    Command size = Command.of("SCARD", key);
    return switch (dice.between(0, 3)) {
      case 0 -> List.of(size, Command.of("SPOP", key, EVERY_MEMBER));
      case 1 -> List.of(size, Command.of("SPOP", key, dice.oneOf("0", "-1", "x")));
      case 2 -> List.of(size, Command.of("SPOP", key, 1, 1));
      default ->
          List.of(
              size,
              Command.of("SPOP", key, dice.several(0, 1, () -> dice.between(1, 12))),
              size,
              Command.of("SPOP", key, Long.MAX_VALUE));
    };
  }

  private static Command countCommon(Dice dice) {
    List<String> keys = dice.keys();
    return Command.of(
        "SINTERCARD",
        dice.oneIn(8) ? dice.integer() : Integer.toString(keys.size()),
        keys,
        dice.several(0, 2, () -> List.of(dice.keyword("LIMIT"), dice.integer())));
  }

  private static String sampleSize(Dice dice) {
    return switch (dice.between(0, 5)) {
      case 0 -> EVERY_MEMBER;
      case 1 -> dice.oneOf("9223372036854775807", "-9223372036854775808", dice.malformedInteger());
      default -> Integer.toString(dice.between(-12, 12));
    };
  }

  /// Now and then about as many as a packed set can hold, of integers or of text.
  private static List<String> members(Dice dice) {
    if (!dice.oneIn(20)) {
      return dice.several(1, dice.oneIn(4) ? 20 : 4, () -> member(dice));
    }
    String prefix = dice.oneOf("", "m");
    int first = dice.between(-12, 12);
    int count = (prefix.isEmpty() ? 512 : 128) + dice.between(-6, 3);
    return IntStream.range(first, first + count).mapToObj(i -> prefix + i).toList();
  }

  private static String member(Dice dice) {
    return switch (dice.between(0, 11)) {
      case 0 -> dice.oneIn(4) ? dice.value() : "m".repeat(dice.between(63, 66));
      case 1 -> dice.integer();
      case 2 -> dice.oneOf("a", "b", "m1");
      default -> Integer.toString(dice.between(-4, 4));
    };
  }
}
