package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;

/// Commands that name the keys of a database, in an order that is each server's own.
final class ListingFamily implements CommandFamily {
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
      case "KEYS" -> Unordered.haveSameItems(expected, actual, 1);
      case "SCAN" -> Unordered.isScanStep(expected) && Unordered.isScanStep(actual);
      default -> false;
    };
  }

  /// Runs a scan from the start to its end, since only the set of all its keys is specified.
  @Override
  public Resp followUp(Command command, Resp reply, RespClient client) {
    return command.name().equals("SCAN") ? Unordered.finishScan(command, reply, client, 1) : reply;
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
