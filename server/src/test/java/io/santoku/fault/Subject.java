package io.santoku.fault;

import io.santoku.fault.history.Checker;
import io.santoku.fault.history.Operation;
import io.santoku.fault.history.Request;
import io.santoku.wire.Command;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/// A piece of data that all the clients contend for.
sealed interface Subject {
  List<Subject> ALL = named("");

  /// Lists come first, as they give the plainest evidence.
  static List<Subject> named(String prefix) {
    return List.of(
        new Ledger(prefix + "list"),
        new Twins(prefix + "left", prefix + "right"),
        new Counter(prefix + "counter"),
        new Register(prefix + "register:1"),
        new Register(prefix + "register:2"));
  }

  /// One of the ways to ask it. The last reply is the result.
  List<Command> commands(Request request, RandomGenerator random);

  /// The function reads a whole list, as it is now.
  void check(List<Operation> history, Function<String, List<String>> lists);

  record Register(String key) implements Subject {
    private static final String COMPARE_AND_SET =
        """
        local found = redis.call('GET', KEYS[1]) or ''
        if found == ARGV[1] then redis.call('SET', KEYS[1], ARGV[2]) end
        return found
        """;

    @Override
    public List<Command> commands(Request request, RandomGenerator random) {
      return switch (request.kind()) {
        case READ -> anyWay(random, Command.of("GET", key));
        case WRITE -> anyWay(random, Command.of("SET", key, request.value()));
        case COMPARE_AND_SET ->
            List.of(
                request.expected().isEmpty() || random.nextBoolean()
                    ? Command.of(
                        "EVAL", COMPARE_AND_SET, 1, key, request.expected(), request.value())
                    : Command.of("SET", key, request.value(), "IFEQ", request.expected(), "GET"));
      };
    }

    @Override
    public void check(List<Operation> history, Function<String, List<String>> lists) {
      Checker.checkRegister(history);
    }
  }

  record Counter(String key) implements Subject {
    @Override
    public List<Command> commands(Request request, RandomGenerator random) {
      return anyWay(random, Command.of(request.equals(Request.READ) ? "GET" : "INCR", key));
    }

    @Override
    public void check(List<Operation> history, Function<String, List<String>> lists) {
      Checker.checkCounter(history);
    }
  }

  record Ledger(String key) implements Subject {
    @Override
    public List<Command> commands(Request request, RandomGenerator random) {
      return anyWay(random, onList(key, request));
    }

    @Override
    public void check(List<Operation> history, Function<String, List<String>> lists) {
      Checker.checkList(history, lists.apply(key));
    }
  }

  /// Two lists that every transaction treats alike, so that half of one shows.
  record Twins(String left, String right) implements Subject {
    @Override
    public List<Command> commands(Request request, RandomGenerator random) {
      return atomically(random, onList(left, request), onList(right, request));
    }

    @Override
    public void check(List<Operation> history, Function<String, List<String>> lists) {
      Checker.checkList(history, lists.apply(left));
      Checker.checkList(history, lists.apply(right));
    }
  }

  private static Command onList(String key, Request request) {
    return request.equals(Request.READ)
        ? Command.of("LINDEX", key, -1)
        : Command.of("RPUSH", key, request.value());
  }

  private static List<Command> anyWay(RandomGenerator random, Command command) {
    return random.nextInt(4) == 0 ? atomically(random, command) : List.of(command);
  }

  /// In `MULTI` or a script. The commands have equally many words.
  private static List<Command> atomically(RandomGenerator random, Command... commands) {
    if (random.nextBoolean()) {
      return Stream.of(List.of(Command.of("MULTI")), List.of(commands), List.of(Command.of("EXEC")))
          .flatMap(List::stream)
          .toList();
    }
    String script =
        """
        local replies, words = {}, tonumber(ARGV[1])
        for first = 2, #ARGV, words do
          replies[#replies + 1] = redis.call(unpack(ARGV, first, first + words - 1))
        end
        return replies
        """;
    List<List<String>> words = Stream.of(commands).map(Command::words).toList();
    return List.of(
        Command.of("EVAL", script, 1, words.getFirst().get(1), words.getFirst().size(), words));
  }
}
