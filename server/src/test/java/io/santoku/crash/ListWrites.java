package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;
import java.util.stream.IntStream;

/// Changes to a list as it grows from packed to paged, and moves between it and a second one. Each
/// step shows the count of rounds, and the length and the ends of both.
record ListWrites(String name) implements Workload {
  private static final int MANY = 300;

  @Override
  public List<Step> round(long number) {
    String a = name + ":a";
    String b = name + ":b";
    long rounds = number + 1;
    String x = "x" + number;
    String y = "y" + number;
    String z = "z".repeat(200) + number;
    List<String> many = IntStream.range(0, MANY).mapToObj(i -> i % 2 == 0 ? "even" : y).toList();
    int odd = MANY / 2;
    return List.of(
        Step.of(Command.of("INCR", name + ":rounds"), rounds, 0, NIL, NIL, 0, NIL, NIL),
        Step.of(Command.of("LPUSH", a, y, x), rounds, 2, x, y, 0, NIL, NIL),
        Step.of(Command.of("LMOVE", a, a, "LEFT", "RIGHT"), rounds, 2, y, x, 0, NIL, NIL),
        Step.of(Command.of("RPOPLPUSH", a, b), rounds, 1, y, y, 1, x, x),
        Step.of(Command.of("RPUSH", a, many), rounds, MANY + 1, y, y, 1, x, x),
        Step.of(Command.of("LSET", a, -1, z), rounds, MANY + 1, y, z, 1, x, x),
        Step.of(Command.of("LINSERT", a, "BEFORE", y, x), rounds, MANY + 2, x, z, 1, x, x),
        Step.of(Command.of("LREM", a, 0, "even"), rounds, odd + 2, x, z, 1, x, x),
        Step.of(
            Command.of("SORT", a, "ALPHA", "DESC", "STORE", b),
            rounds,
            odd + 2,
            x,
            z,
            odd + 2,
            z,
            x),
        Step.of(Command.of("LTRIM", a, 1, -2), rounds, odd, y, y, odd + 2, z, x),
        Step.of(
            Command.of("BLMOVE", b, a, "LEFT", "LEFT", 0), rounds, odd + 1, z, y, odd + 1, y, x),
        Step.of(Command.of("LPOP", a, MANY), rounds, 0, NIL, NIL, odd + 1, y, x),
        Step.of(
            Command.of("LMPOP", 2, a, b, "RIGHT", "COUNT", MANY),
            rounds,
            0,
            NIL,
            NIL,
            0,
            NIL,
            NIL));
  }

  @Override
  public List<Command> inspection() {
    return List.of(
        Command.of("GET", name + ":rounds"),
        Command.of("LLEN", name + ":a"),
        Command.of("LINDEX", name + ":a", 0),
        Command.of("LINDEX", name + ":a", -1),
        Command.of("LLEN", name + ":b"),
        Command.of("LINDEX", name + ":b", 0),
        Command.of("LINDEX", name + ":b", -1));
  }
}
