package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/// Runs one sequence on both servers in lockstep, comparing each reply and finally all the data.
final class Replay {
  private static final int DATABASES = 16;
  private static final Resp QUEUED = Resp.simple("QUEUED");

  private final Connections redis;
  private final Connections santoku;
  private final List<Step> done = new ArrayList<>();

  /// What each connection has queued since `MULTI`, to tell which reply of `EXEC` answers what.
  private final Map<Integer, List<Command>> queues = new HashMap<>();

  private Replay(Connections redis, Connections santoku) {
    this.redis = redis;
    this.santoku = santoku;
  }

  static Optional<Difference> firstDifference(List<Step> steps, int redisPort, int santokuPort) {
    try (var redis = new Connections(redisPort);
        var santoku = new Connections(santokuPort)) {
      new Replay(redis, santoku).runAll(steps);
      return Optional.empty();
    } catch (Disagreement e) {
      return Optional.of(e.difference);
    }
  }

  private void runAll(List<Step> steps) {
    int start = 0;
    for (int end = 1; end <= steps.size(); end++) {
      Step last = steps.get(end - 1);
      if (end == steps.size()
          || !last.pipelined()
          || steps.get(end).connection() != last.connection()) {
        run(steps.subList(start, end));
        start = end;
      }
    }
    for (int database = 0; database < DATABASES; database++) {
      compareData(database);
    }
  }

  private void compareData(int database) {
    List<Command> listing =
        List.of(Command.of("SELECT", database), Command.of("DBSIZE"), Command.of("KEYS", "*"));
    for (String key : inspect(listing).getLast().texts()) {
      String type =
          inspect(List.of(Command.of("PEXPIRETIME", key), Command.of("TYPE", key)))
              .getLast()
              .text();
      inspect(
          Families.ALL.stream().flatMap(family -> family.readValue(type, key).stream()).toList());
    }
  }

  private List<Resp> inspect(List<Command> commands) {
    return run(
        commands.stream().map(command -> new Step(Connections.INSPECTOR, command, true)).toList());
  }

  /// Returns Redis's replies.
  private List<Resp> run(List<Step> batch) {
    List<Resp> expected = redis.exchange(batch);
    List<Resp> actual;
    try {
      actual = santoku.exchange(batch);
    } catch (UncheckedIOException e) {
      done.addAll(batch);
      throw disagreement(batch.getLast().command(), expected.getLast(), e.getCause());
    }
    for (int i = 0; i < batch.size(); i++) {
      done.add(batch.get(i));
      compareStep(batch.get(i), expected.get(i), actual.get(i));
    }
    return expected;
  }

  private void compareStep(Step step, Resp expected, Resp actual) {
    Command command = step.command();
    List<Command> queue = queues.computeIfAbsent(step.connection(), _ -> new ArrayList<>());
    if (expected.equals(QUEUED)) {
      queue.add(command);
    } else if (command.name().equals("MULTI") && expected.equals(Resp.OK)) {
      queue.clear();
    }

    boolean bothExecuted =
        command.name().equals("EXEC")
            && expected.type() == '*'
            && actual.type() == '*'
            && expected.header().equals(actual.header());
    if (bothExecuted) {
      IntStream.range(0, expected.elements().size())
          .forEach(i -> compare(queue.get(i), expected.get(i), actual.get(i)));
    } else {
      compare(command, expected, actual);
    }
  }

  private void compare(Command command, Resp expected, Resp actual) {
    if (!expected.equals(actual)
        && Families.ALL.stream().noneMatch(family -> family.tolerates(command, expected, actual))) {
      throw disagreement(command, expected, actual);
    }
  }

  private Disagreement disagreement(Command command, Resp expected, Object actual) {
    return new Disagreement(
        new Difference(List.copyOf(done), command, expected.toString(), actual.toString()));
  }

  private static final class Disagreement extends RuntimeException {
    private final transient Difference difference;

    Disagreement(Difference difference) {
      this.difference = difference;
    }
  }
}
