package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;

/// A script and a function that write to keys that they have not declared, in two databases, and a
/// library that is replaced again and again.
record ScriptWrites(String name) implements Workload {
  private static final String BODY =
      "local n = redis.call('INCR', ARGV[1] .. ':count') redis.call('SELECT', 1) redis.call('HSET', ARGV[1] .. ':copy', 'n', n) return n";

  @Override
  public List<Step> round(long number) {
    String library =
        "#!lua name=%s\nredis.register_function('%s', function(_, ARGV) redis.call('SET', ARGV[1] .. ':version', %d) %s end)"
            .formatted(name, name, number, BODY);
    String script = "redis.call('DEL', ARGV[1] .. ':version') " + BODY;
    long count = 3 * number;
    return List.of(
        Step.of(
            List.of(
                Command.of("MULTI"),
                Command.of("FUNCTION", "LOAD", "REPLACE", library),
                Command.of("EVAL", script, 0, name),
                Command.of("EXEC")),
            count + 1,
            NIL,
            count + 1),
        Step.of(Command.of("FCALL", name, 0, name), count + 2, number, count + 2),
        Step.of(Command.of("EVAL", script, 0, name), count + 3, NIL, count + 3));
  }

  @Override
  public List<Command> inspection() {
    return List.of(
        Command.of("GET", name + ":count"),
        Command.of("GET", name + ":version"),
        Command.of("SELECT", 1),
        Command.of("HGET", name + ":copy", "n"));
  }
}
