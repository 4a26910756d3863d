package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Runs one sequence on both servers in lockstep, comparing replies, events and finally all the
/// data, before and after a restart of Santoku.
final class Replay {
  static final Command PUBLISH_EVENTS = Command.of("CONFIG", "SET", "notify-keyspace-events", "EA");

  private static final int DATABASES = 16;
  private static final Resp QUEUED = Resp.simple("QUEUED");

  /// A step like the others, so that a sequence that fails after it can be shrunk.
  private static final Step RESTART =
      new Step(Connections.INSPECTOR, Command.of("restart-santoku"), false);

  private final int redisPort;
  private final Connections redis;
  private final DurableSantoku server;
  private final Connections santoku;
  private final List<Step> done = new ArrayList<>();

  /// What each connection has queued since `MULTI`, to tell which reply of `EXEC` answers what.
  private final Map<Integer, List<Command>> queues = new HashMap<>();

  private boolean comparesEvents;

  private Replay(int redisPort, Connections redis, DurableSantoku server, Connections santoku) {
    this.redisPort = redisPort;
    this.redis = redis;
    this.server = server;
    this.santoku = santoku;
  }

  static Optional<Difference> firstDifference(List<Step> steps, int redisPort, Path directory) {
    try (var server = new DurableSantoku(directory);
        var redis = new Connections(redisPort);
        var santoku = new Connections(server.port())) {
      new Replay(redisPort, redis, server, santoku).runAll(steps);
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
          || steps.get(end).equals(RESTART)
          || steps.get(end).connection() != last.connection()) {
        run(steps.subList(start, end));
        start = end;
      }
    }
    compareData();
    run(List.of(RESTART));
    compareData();
  }

  private void compareData() {
    List<Resp> sizes =
        inspect(
            IntStream.range(0, DATABASES)
                .boxed()
                .flatMap(number -> Stream.of(Command.of("SELECT", number), Command.of("DBSIZE")))
                .toList());
    IntStream.range(0, DATABASES)
        .filter(number -> sizes.get(2 * number + 1).asLong() > 0)
        .forEach(this::compareDatabase);
  }

  private void compareDatabase(int database) {
    List<Command> listing = List.of(Command.of("SELECT", database), Command.of("KEYS", "*"));
    for (String key : inspect(listing).getLast().texts()) {
      String type =
          inspect(List.of(Command.of("PEXPIRETIME", key), Command.of("TYPE", key)))
              .getLast()
              .text();
      var reads = new ArrayList<Command>();
      for (CommandFamily family : Families.ALL) {
        family.readValue(type, key).ifPresent(reads::add);
        reads.addAll(family.readDetails(type, key));
      }
      if (reads.isEmpty()) {
        throw new IllegalStateException("No family reads a " + type);
      }
      inspect(reads);
    }
  }

  private void restart() {
    done.add(RESTART);
    comparesEvents = false;
    try {
      server.restart();
    } catch (UncheckedIOException e) {
      throw disagreement(RESTART.command(), Resp.OK, e);
    }
    redis.reconnect(redisPort);
    santoku.reconnect(server.port());
  }

  private List<Resp> inspect(List<Command> commands) {
    return run(
        commands.stream().map(command -> new Step(Connections.INSPECTOR, command, true)).toList());
  }

  /// Returns Redis's replies.
  private List<Resp> run(List<Step> batch) {
    if (batch.getFirst().equals(RESTART)) {
      restart();
      return List.of();
    }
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
    compareEvents(batch.getLast().command());
    return expected;
  }

  private void compareEvents(Command last) {
    comparesEvents |= last.equals(PUBLISH_EVENTS);
    if (comparesEvents) {
      Resp expected = redis.events();
      Resp actual = santoku.events();
      if (!expected.equals(actual)) {
        throw disagreement(last, expected, actual);
      }
    }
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
