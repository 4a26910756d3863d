package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;

/// A stream with a group, and every kind of change that the two can have.
record StreamWrites(String name) implements Workload {
  @Override
  public List<Step> round(long number) {
    String key = name + ":stream";
    long round = number + 1;
    String first = round + "-1";
    String second = round + "-2";
    String third = round + "-3";
    List<Command> begin =
        List.of(
            Command.of("MULTI"),
            Command.of("XADD", name + ":rounds", "*", "round", round),
            Command.of("XGROUP", "CREATE", key, "passing", 0, "MKSTREAM"),
            Command.of("XGROUP", "DESTROY", key, "g"),
            Command.of("XGROUP", "CREATE", key, "g", "$"),
            Command.of("XADD", key, "MAXLEN", 1, first, "f", "v"),
            Command.of("EXEC"));
    List<Command> renewGroup =
        List.of(
            Command.of("MULTI"),
            Command.of("XGROUP", "DESTROY", key, "g"),
            Command.of("XGROUP", "DESTROY", key, "passing"),
            Command.of("XGROUP", "CREATE", key, "g", "$"),
            Command.of("EXEC"));
    List<Object> none = List.of(0, NIL, NIL, NIL);
    return List.of(
        step(begin, round, 1, none),
        step(Command.of("XADD", key, second, "other", "v".repeat(300)), round, 2, none),
        step(Command.of("XADD", key, third, "f", round), round, 3, none),
        step(
            Command.of("XREADGROUP", "GROUP", "g", "ann", "STREAMS", key, ">"),
            round,
            3,
            List.of(3, first, third, "ann", 3)),
        step(
            Command.of("XCLAIM", key, "g", "bob", 0, second, third),
            round,
            3,
            List.of(3, first, third, "ann", 1, "bob", 2)),
        step(
            Command.of("XACKDEL", key, "g", "IDS", 1, third),
            round,
            2,
            List.of(2, first, second, "ann", 1, "bob", 1)),
        step(
            Command.of("XTRIM", key, "MINID", second, "DELREF"),
            round,
            1,
            List.of(1, second, second, "bob", 1)),
        step(renewGroup, round, 1, none));
  }

  @Override
  public List<Command> inspection() {
    String key = name + ":stream";
    return List.of(
        Command.of("XLEN", name + ":rounds"),
        Command.of("XLEN", key),
        Command.of("XPENDING", key, "g"));
  }

  private static Step step(Command command, long round, int length, List<Object> pending) {
    return step(List.of(command), round, length, pending);
  }

  private static Step step(List<Command> commands, long round, int length, List<Object> pending) {
    return new Step(commands, Command.of(round, length, pending).words());
  }
}
