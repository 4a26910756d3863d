package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;

/// MOVE, SWAPDB and FLUSHDB, on two databases that nothing else uses.
record DatabaseWrites(int first, int second) implements Workload {
  @Override
  public List<Step> round(long number) {
    long rounds = number + 1;
    return List.of(
        Step.of(in(0, "INCR", counter()), rounds, NIL, NIL),
        Step.of(in(first, "SET", "key", "moved"), rounds, "moved", NIL),
        Step.of(in(first, "MOVE", "key", second), rounds, NIL, "moved"),
        Step.of(in(first, "SET", "key", "new"), rounds, "new", "moved"),
        Step.of(Command.of("SWAPDB", first, second), rounds, "moved", "new"),
        Step.of(in(first, "FLUSHDB"), rounds, NIL, "new"),
        Step.of(in(second, "FLUSHDB"), rounds, NIL, NIL));
  }

  @Override
  public List<Command> inspection() {
    return List.of(
        Command.of("GET", counter()),
        Command.of("SELECT", first),
        Command.of("GET", "key"),
        Command.of("SELECT", second),
        Command.of("GET", "key"));
  }

  private String counter() {
    return "database" + first + ":rounds";
  }

  private static List<Command> in(int database, Object... command) {
    return List.of(Command.of("SELECT", database), Command.of(command));
  }
}
