package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// The commands on hashes, apart from those on the deadlines of fields.
final class HashFamily implements CommandFamily {
  /// Few, so that commands meet.
  static final List<String> FIELDS =
      List.of("a", "b", "c", "1", "", "a\0\u00ff", "FIELDS", "NX", "f".repeat(64), "f".repeat(300));

  /// More than any hash here holds.
  private static final String EVERY_FIELD = "100000";

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    String field = dice.from(FIELDS);
    return switch (dice.between(0, 11)) {
      case 0, 1, 2 -> List.of(Command.of(dice.oneOf("HSET", "HSET", "HMSET"), key, pairs(dice)));
      case 3 -> List.of(Command.of("HSETNX", key, field, dice.value()));
      case 4 -> List.of(Command.of(dice.oneOf("HGET", "HEXISTS", "HSTRLEN"), key, field));
      case 5 -> List.of(Command.of(dice.oneOf("HMGET", "HDEL"), key, fields(dice)));
      case 6 -> List.of(Command.of(dice.oneOf("HLEN", "HGETALL", "HKEYS", "HVALS"), key));
      case 7 -> List.of(Unordered.scan(dice, "HSCAN", key));
      case 8 -> List.of(Command.of("HRANDFIELD", key, sampleOptions(dice)));
      case 9 -> List.of(Command.of("HINCRBY", key, field, dice.integer()));
      default -> arithmetic(dice, key, field);
    };
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    return switch (command.name()) {
      case "HGETALL" -> Unordered.haveSameItems(expected, actual, 2);
      case "HKEYS", "HVALS" -> Unordered.haveSameItems(expected, actual, 1);
      case "HSCAN" -> Unordered.isScanStep(expected) && Unordered.isScanStep(actual);
      case "HRANDFIELD" ->
          command.words().contains(EVERY_FIELD)
              ? Unordered.haveSameItems(expected, actual, 1)
              : Unordered.haveSameShape(expected, actual);
      default -> false;
    };
  }

  @Override
  public Resp followUp(Command command, Resp reply, RespClient client) {
    if (!command.name().equals("HSCAN")) {
      return reply;
    }
    boolean omitsValues = command.words().stream().anyMatch("NOVALUES"::equalsIgnoreCase);
    return Unordered.finishScan(command, reply, client, omitsValues ? 1 : 2);
  }

  @Override
  public Optional<Command> readValue(String type, String key) {
    return type.equals("hash") ? Optional.of(Command.of("HGETALL", key)) : Optional.empty();
  }

  static List<String> fields(Dice dice) {
    return dice.several(1, dice.oneIn(6) ? 20 : 3, () -> dice.from(FIELDS));
  }

  /// Now and then about as many as a packed hash can hold.
  private static List<List<String>> pairs(Dice dice) {
    if (dice.oneIn(30)) {
      return IntStream.range(0, dice.between(505, 515))
          .mapToObj(i -> List.of("n" + i, dice.integer()))
          .toList();
    }
    return fields(dice).stream().map(field -> List.of(field, dice.value())).toList();
  }

  private static List<String> sampleOptions(Dice dice) {
    String withValues = dice.keyword("WITHVALUES");
    return switch (dice.between(0, 6)) {
      case 0 -> List.of();
      case 1 -> List.of(EVERY_FIELD);
      case 2 -> List.of(dice.oneOf("4611686018427387904", "-9223372036854775808"), withValues);
      case 3 -> List.of(dice.malformedInteger());
      case 4 -> List.of(Integer.toString(dice.between(-12, 12)));
      default -> List.of(Integer.toString(dice.between(-12, 12)), withValues);
    };
  }

  private static List<Command> arithmetic(Dice dice, String key, String field) {
    if (CounterFamily.FLOATS_COMPARE && dice.oneIn(2)) {
      return List.of(
          Command.of("HSET", key, field, CounterFamily.decimal(dice)),
          Command.of("HINCRBYFLOAT", key, dice.from(FIELDS), CounterFamily.decimal(dice)),
          Command.of("HINCRBYFLOAT", key, field, CounterFamily.decimal(dice)));
    }
    return List.of(
        Command.of("HSETEX", key, "KEEPTTL", "FIELDS", 1, field, dice.integer()),
        Command.of("HINCRBY", key, field, dice.integer()));
  }
}
