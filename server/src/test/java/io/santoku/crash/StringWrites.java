package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;

/// Plain commands, with every effect that a string can have within a database.
record StringWrites(String name) implements Workload {
  @Override
  public List<Step> round(long number) {
    String a = name + ":a";
    String b = name + ":b";
    long rounds = number + 1;
    long deadline = FAR_FUTURE_MILLIS + number;
    String value = "v" + number;
    String longer = value + "+";
    String patched = "w" + number + "+";
    return List.of(
        Step.of(Command.of("INCR", name + ":rounds"), rounds, NIL, -2, NIL),
        Step.of(Command.of("SET", a, value), rounds, value, -1, NIL),
        Step.of(Command.of("APPEND", a, "+"), rounds, longer, -1, NIL),
        Step.of(Command.of("PEXPIREAT", a, deadline), rounds, longer, deadline, NIL),
        Step.of(Command.of("COPY", a, b), rounds, longer, deadline, longer),
        Step.of(Command.of("SETRANGE", a, 0, "w"), rounds, patched, deadline, longer),
        Step.of(Command.of("PERSIST", a), rounds, patched, -1, longer),
        Step.of(Command.of("RENAME", a, b), rounds, NIL, -2, patched),
        Step.of(Command.of("DEL", b), rounds, NIL, -2, NIL));
  }

  @Override
  public List<Command> inspection() {
    return List.of(
        Command.of("GET", name + ":rounds"),
        Command.of("GET", name + ":a"),
        Command.of("PEXPIRETIME", name + ":a"),
        Command.of("GET", name + ":b"));
  }
}
