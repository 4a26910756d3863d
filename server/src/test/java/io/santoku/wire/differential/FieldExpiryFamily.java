package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// The commands with a `FIELDS` clause, most of which concern the deadlines of a hash's fields.
final class FieldExpiryFamily implements CommandFamily {
  @Override
  public String keyKind() {
    return "hash";
  }

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    return List.of(
        switch (dice.between(0, 9)) {
          case 0, 1, 2 -> expire(dice, key);
          case 3, 4, 5 -> set(dice, key);
          case 6 ->
              Command.of("HGETEX", key, arrange(dice, lifetimes(dice, "PERSIST"), names(dice)));
          case 7 -> Command.of(dice.oneOf("HPERSIST", "HGETDEL"), key, names(dice));
          default ->
              Command.of(
                  dice.oneOf("HTTL", "HPTTL", "HEXPIRETIME", "HPEXPIRETIME"), key, names(dice));
        });
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    int unitMillis =
        switch (command.name()) {
          case "HTTL", "HEXPIRETIME" -> 1_000;
          case "HPTTL", "HPEXPIRETIME" -> 1;
          default -> 0;
        };
    return unitMillis != 0
        && expected.type() == '*'
        && actual.type() == '*'
        && expected.header().equals(actual.header())
        && IntStream.range(0, expected.elements().size())
            .allMatch(i -> agree(expected.get(i).asLong(), actual.get(i).asLong(), unitMillis));
  }

  @Override
  public List<Command> readDetails(String type, String key) {
    List<String> fields = HashFamily.FIELDS;
    return type.equals("hash")
        ? List.of(Command.of("HPEXPIRETIME", key, "FIELDS", fields.size(), fields))
        : List.of();
  }

  /// Only a time that comes from a server's clock may differ.
  private static boolean agree(long expected, long actual, int unitMillis) {
    return expected == actual
        || (Math.min(expected, actual) > 0
            && !Deadlines.isAbsolute(expected * unitMillis)
            && Math.abs(expected - actual) <= Deadlines.SLACK_MILLIS / unitMillis);
  }

  private static Command expire(Dice dice, String key) {
    List<Object> rest = arrange(dice, dice.keywords(2, "NX", "XX", "GT", "LT"), names(dice));
    return switch (dice.between(0, 3)) {
      case 0 -> Command.of("HEXPIRE", key, Deadlines.inSeconds(dice), rest);
      case 1 -> Command.of("HPEXPIRE", key, Deadlines.inMillis(dice), rest);
      case 2 -> Command.of("HEXPIREAT", key, Deadlines.atSeconds(dice), rest);
      default -> Command.of("HPEXPIREAT", key, Deadlines.atMillis(dice), rest);
    };
  }

  private static Command set(Dice dice, String key) {
    var options = new ArrayList<Object>(lifetimes(dice, "KEEPTTL"));
    options.addAll(dice.oneIn(3) ? dice.keywords(2, "FNX", "FXX") : List.of());
    // No value is a number, which a wrong count could turn into a short lifetime.
    List<List<String>> pairs =
        HashFamily.fields(dice).stream().map(field -> List.of(field, "v" + dice.value())).toList();
    return Command.of("HSETEX", key, arrange(dice, options, clause(dice, pairs)));
  }

  private static List<List<String>> lifetimes(Dice dice, String keyword) {
    return dice.several(
        dice.oneIn(6) ? 0 : 1,
        dice.oneIn(8) ? 2 : 1,
        () -> dice.oneIn(4) ? List.of(dice.keyword(keyword)) : Deadlines.option(dice));
  }

  /// Puts the clause last, or else anywhere among the options, twice, or nowhere.
  private static List<Object> arrange(Dice dice, List<?> options, List<Object> clause) {
    var parts = new ArrayList<Object>(options);
    if (dice.oneIn(4)) {
      for (int copies = dice.oneIn(4) ? dice.between(0, 2) : 1; copies > 0; copies--) {
        parts.add(dice.between(0, parts.size()), clause);
      }
    } else {
      parts.add(clause);
    }
    return parts;
  }

  private static List<Object> names(Dice dice) {
    return clause(dice, HashFamily.fields(dice));
  }

  private static List<Object> clause(Dice dice, List<?> items) {
    String count = dice.oneIn(12) ? dice.integer() : Integer.toString(items.size());
    return List.of(dice.oneIn(30) ? "FIELD" : dice.keyword("FIELDS"), count, items);
  }
}
