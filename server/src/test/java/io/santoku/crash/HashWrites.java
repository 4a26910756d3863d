package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;

/// A hash that is packed and then paged, with every change that a field can have.
record HashWrites(String name) implements Workload {
  @Override
  public List<Step> round(long number) {
    String key = name + ":hash";
    long rounds = number + 1;
    long deadline = FAR_FUTURE_MILLIS + number;
    String tooLongToPack = "v".repeat(100) + number;
    return List.of(
        Step.of(Command.of("HINCRBY", name + ":counts", "rounds", 1), rounds, 0, NIL, NIL, -2),
        Step.of(Command.of("HSET", key, "a", 1, "b", "x"), rounds, 2, 1, "x", -1),
        Step.of(
            Command.of("HPEXPIREAT", key, deadline, "FIELDS", 1, "a"), rounds, 2, 1, "x", deadline),
        Step.of(Command.of("HSET", key, "b", tooLongToPack), rounds, 2, 1, tooLongToPack, deadline),
        Step.of(Command.of("HINCRBYFLOAT", key, "a", 0.5), rounds, 2, 1.5, tooLongToPack, deadline),
        Step.of(Command.of("HPERSIST", key, "FIELDS", 1, "a"), rounds, 2, 1.5, tooLongToPack, -1),
        Step.of(
            Command.of("HSETEX", key, "PXAT", deadline, "FIELDS", 2, "a", 2, "b", "y"),
            rounds,
            2,
            2,
            "y",
            deadline),
        Step.of(Command.of("HGETDEL", key, "FIELDS", 1, "b"), rounds, 1, 2, NIL, deadline),
        Step.of(Command.of("HGETEX", key, "PXAT", 1, "FIELDS", 1, "a"), rounds, 0, NIL, NIL, -2));
  }

  @Override
  public List<Command> inspection() {
    String key = name + ":hash";
    return List.of(
        Command.of("HGET", name + ":counts", "rounds"),
        Command.of("HLEN", key),
        Command.of("HMGET", key, "a", "b"),
        Command.of("HPEXPIRETIME", key, "FIELDS", 1, "a"));
  }
}
