package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;

/// MULTI and EXEC over several partitions and two databases. The counter and the trail show a
/// transaction that is applied twice, or lost among later ones.
record Transactions(String name) implements Workload {
  @Override
  public List<Step> round(long number) {
    // Now and then larger than a frame, so that the record is written in pieces.
    int cargoBytes = number % 500 == 499 ? 1_200_000 : (int) (number * 97 % 2000);
    List<Command> transaction =
        List.of(
            Command.of("MULTI"),
            Command.of("INCR", name + ":count"),
            Command.of("SET", name + ":cargo", "x".repeat(cargoBytes)),
            Command.of("SETRANGE", name + ":trail", number % 64 * 10, "%010d".formatted(number)),
            Command.of("SELECT", 1),
            Command.of("SET", name + ":last", number),
            Command.of("SELECT", 0),
            Command.of("EXEC"));
    return List.of(Step.of(transaction, number + 1, cargoBytes, trail(number), number));
  }

  @Override
  public List<Command> inspection() {
    return List.of(
        Command.of("GET", name + ":count"),
        Command.of("STRLEN", name + ":cargo"),
        Command.of("GET", name + ":trail"),
        Command.of("SELECT", 1),
        Command.of("GET", name + ":last"));
  }

  /// The numbers of the last 64 transactions, each in its slot.
  private static String trail(long number) {
    var trail = new StringBuilder();
    for (long slot = 0; slot <= Math.min(number, 63); slot++) {
      String digits = Long.toString(number - (number - slot) % 64);
      trail.repeat('0', 10 - digits.length()).append(digits);
    }
    return trail.toString();
  }
}
