package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/// Commands that name the keys of a database, in an order that is each server's own.
final class ListingFamily implements CommandFamily {
  private static final int MAX_SCAN_STEPS = 100_000;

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
        switch (dice.between(0, 4)) {
          case 0 -> Command.of("RANDOMKEY");
          case 1, 2 -> Command.of("KEYS", pattern(dice));
          default -> Command.of("SCAN", cursor(dice), dice.several(0, 3, () -> scanOption(dice)));
        });
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    return switch (command.name()) {
      case "RANDOMKEY" -> expected.payload() != null && actual.type() == '$' && !actual.isNull();
      case "KEYS" -> expected.type() == '*' && sorted(expected).equals(sorted(actual));
      case "SCAN" -> isScanStep(expected) && isScanStep(actual);
      default -> false;
    };
  }

  /// Runs a scan from the start to its end, since only the set of all its keys is specified.
  @Override
  public Resp followUp(Command command, Resp reply, RespClient client) {
    if (!command.name().equals("SCAN") || !isScanStep(reply) || !command.word(1).equals("0")) {
      return reply;
    }
    var words = new ArrayList<>(command.words());
    var keys = new TreeSet<>(reply.get(1).texts());
    Resp step = reply;
    for (int steps = 0; !step.get(0).text().equals("0"); steps++) {
      words.set(1, step.get(0).text());
      step = client.query(words.toArray());
      if (!isScanStep(step) || steps == MAX_SCAN_STEPS) {
        return Resp.error("The scan had not ended after " + steps + " steps: " + step);
      }
      keys.addAll(step.get(1).texts());
    }
    return Resp.array(keys.stream().map(Resp::bulk).toList());
  }

  private static boolean isScanStep(Resp reply) {
    return reply.type() == '*'
        && reply.elements().size() == 2
        && reply.get(0).type() == '$'
        && reply.get(1).type() == '*';
  }

  private static Resp sorted(Resp reply) {
    return reply.withElements(
        reply.elements().stream().sorted(Comparator.comparing(Resp::wire)).toList());
  }

  private static String cursor(Dice dice) {
    return dice.oneIn(6)
        ? dice.oneOf("7", "-1", "x", "", "1.5", "18446744073709551615", "18446744073709551616")
        : "0";
  }

  private static List<String> scanOption(Dice dice) {
    return switch (dice.between(0, 2)) {
      case 0 -> List.of(dice.keyword("MATCH"), pattern(dice));
      case 1 ->
          List.of(
              dice.keyword("COUNT"), dice.oneIn(3) ? count(dice) : dice.oneOf("1", "3", "1000"));
      default -> List.of(dice.keyword("TYPE"), dice.keyword("STRING", "STRING", "HASH", "NOSUCH"));
    };
  }

  private static String count(Dice dice) {
    return dice.oneIn(2) ? dice.malformedInteger() : dice.oneOf("0", "-1", "4294967296");
  }

  private static String pattern(Dice dice) {
    return switch (dice.between(0, 3)) {
      case 0 -> "*";
      case 1 -> dice.key();
      case 2 -> dice.oneOf("user:*", "?", "*b", "[a-k]*", "[^a]*", "**", "\\*", "k*[ab]");
      default -> dice.text("ab**?[]^-\\", dice.between(0, 5));
    };
  }
}
