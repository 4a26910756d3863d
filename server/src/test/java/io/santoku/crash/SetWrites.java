package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;

/// Sets that are packed and then paged, changed one at a time and two at once. A third gains a
/// member each round.
record SetWrites(String name) implements Workload {
  private static final String TOO_LONG_TO_PACK = "m".repeat(100);

  @Override
  public List<Step> round(long number) {
    String a = name + ":a";
    String b = name + ":b";
    long rounds = number + 1;
    return List.of(
        Step.of(Command.of("SADD", name + ":rounds", number), rounds, 0, 0, 0),
        Step.of(Command.of("SADD", a, 1, 2, "x"), rounds, 3, 0, 0),
        Step.of(Command.of("SMOVE", a, b, "x"), rounds, 2, 1, 1),
        Step.of(Command.of("SADD", a, TOO_LONG_TO_PACK, 3), rounds, 4, 1, 1),
        Step.of(Command.of("SUNIONSTORE", b, a, b), rounds, 4, 5, 1),
        Step.of(Command.of("SPOP", a, 2), rounds, 2, 5, 1),
        Step.of(Command.of("SINTERSTORE", b, a, b), rounds, 2, 2, 0),
        Step.of(Command.of("SDIFFSTORE", a, a, b), rounds, 0, 2, 0),
        Step.of(Command.of("SREM", b, 1, 2, 3, TOO_LONG_TO_PACK), rounds, 0, 0, 0));
  }

  @Override
  public List<Command> inspection() {
    return List.of(
        Command.of("SCARD", name + ":rounds"),
        Command.of("SCARD", name + ":a"),
        Command.of("SCARD", name + ":b"),
        Command.of("SISMEMBER", name + ":b", "x"));
  }
}
