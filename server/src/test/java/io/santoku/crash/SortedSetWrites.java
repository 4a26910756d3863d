package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;
import java.util.stream.IntStream;

/// A sorted set that goes from packed to paged, is stored whole in another key, and empties.
record SortedSetWrites(String name) implements Workload {
  private static final int MANY = 200;

  @Override
  public List<Step> round(long number) {
    String a = name + ":a";
    String b = name + ":b";
    long rounds = number + 1;
    List<?> many = IntStream.range(0, MANY).mapToObj(i -> List.of(-1 - i, "m" + i)).toList();
    return List.of(
        Step.of(Command.of("ZINCRBY", name + ":rounds", 1, "n"), rounds, 0, NIL, 0, NIL),
        Step.of(Command.of("ZADD", a, number, "x", 0.25, "y"), rounds, 2, number, 0, NIL),
        Step.of(Command.of("ZRANGESTORE", b, a, 0, -1), rounds, 2, number, 2, number),
        Step.of(Command.of("ZADD", a, many), rounds, MANY + 2, number, 2, number),
        Step.of(Command.of("ZINCRBY", a, 1, "x"), rounds, MANY + 2, rounds, 2, number),
        Step.of(
            Command.of("ZUNIONSTORE", b, 2, a, b),
            rounds,
            MANY + 2,
            rounds,
            MANY + 2,
            number + rounds),
        Step.of(Command.of("ZPOPMAX", b), rounds, MANY + 2, rounds, MANY + 1, NIL),
        Step.of(Command.of("ZREMRANGEBYSCORE", a, "-inf", 0), rounds, 2, rounds, MANY + 1, NIL),
        Step.of(Command.of("ZREM", a, "x", "y"), rounds, 0, NIL, MANY + 1, NIL),
        Step.of(Command.of("ZINTERSTORE", b, 2, a, b), rounds, 0, NIL, 0, NIL));
  }

  @Override
  public List<Command> inspection() {
    return List.of(
        Command.of("ZSCORE", name + ":rounds", "n"),
        Command.of("ZCARD", name + ":a"),
        Command.of("ZSCORE", name + ":a", "x"),
        Command.of("ZCARD", name + ":b"),
        Command.of("ZSCORE", name + ":b", "x"));
  }
}
