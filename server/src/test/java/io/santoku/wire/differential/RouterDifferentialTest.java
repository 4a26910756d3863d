package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.cluster.LocalCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the random sequences on a cluster's router port and on a single server. What the router
/// refuses for spanning slots, the single server is made to refuse too. `-Drouter.sequences` says
/// how many to run.
class RouterDifferentialTest {
  private static final long FIRST_SEED = Long.getLong("differential.seed", 1);
  private static final long SEQUENCES = Long.getLong("router.sequences", 8);

  /// They reach other databases or unnamed keys, which a cluster refuses only as they run.
  private static final Set<String> LEFT_OUT =
      Set.of(
          "SELECT",
          "MOVE",
          "SWAPDB",
          "COPY",
          "SORT",
          "SORT_RO",
          "EVAL",
          "EVAL_RO",
          "EVALSHA",
          "EVALSHA_RO",
          "FCALL",
          "FCALL_RO",
          "SCRIPT",
          "FUNCTION",
          "CONFIG",
          "RESET");

  /// They may have the router open new sessions, so they come only before any `WATCH`.
  private static final Set<String> LOSE_WATCHES = Set.of("HELLO", "CLIENT");

  private static final int GREETING_STEPS = 1 + Sequences.MAX_CONNECTIONS;

  @TempDir Path directory;

  private int compared;

  @Test
  void theRouterAnswersAsASingleServerDoes() {
    try (var cluster = LocalCluster.start(directory, 1, 4);
        var single = ServerUnderTest.start("databases 1")) {
      for (long seed = FIRST_SEED; seed < FIRST_SEED + SEQUENCES; seed++) {
        compare(seed, cluster.routerPort(0), single.port());
      }
    }
    assertThat(compared).isGreaterThan(200 * (int) SEQUENCES);
  }

  private void compare(long seed, int routerPort, int singlePort) {
    var steps = new ArrayList<Step>();
    steps.add(new Step(Connections.INSPECTOR, Command.of("FLUSHALL"), false));
    steps.addAll(Sequences.generate(new Dice(seed), false));
    steps.removeIf(step -> LEFT_OUT.contains(step.command().name()));
    steps
        .subList(GREETING_STEPS, steps.size())
        .removeIf(step -> LOSE_WATCHES.contains(step.command().name()));
    List<RespClient> routed = connect(routerPort);
    List<RespClient> direct = connect(singlePort);
    List<List<Command>> queues =
        Stream.<List<Command>>generate(ArrayList::new).limit(routed.size()).toList();
    try {
      for (int start = 0, end = 1; start < steps.size(); end++) {
        int connection = steps.get(start).connection();
        if (end == steps.size()
            || !steps.get(end - 1).pipelined()
            || steps.get(end).connection() != connection) {
          List<Command> batch = steps.subList(start, end).stream().map(Step::command).toList();
          run(seed, batch, routed.get(connection), direct.get(connection), queues.get(connection));
          start = end;
        }
      }
      compareData(seed, routed.getLast(), direct.getLast());
    } finally {
      routed.forEach(RespClient::close);
      direct.forEach(RespClient::close);
    }
  }

  private void compareData(long seed, RespClient routed, RespClient direct) {
    var reads = new ArrayList<>(List.of(Command.of("DBSIZE"), Command.of("KEYS", "*")));
    for (String key : direct.query("KEYS", "*").texts()) {
      String type = direct.query("TYPE", key).text();
      Families.ALL.forEach(family -> family.readValue(type, key).ifPresent(reads::add));
    }
    run(seed, reads, routed, direct, new ArrayList<>());
  }

  private void run(
      long seed, List<Command> batch, RespClient routed, RespClient direct, List<Command> queue) {
    List<Resp> replies = routed.pipeline(batch.stream().map(Command::words).toList());
    for (int i = 0; i < batch.size(); i++) {
      Command command = batch.get(i);
      Resp actual = replies.get(i);
      if (actual.isError()
          && actual.text().matches(".*(CROSSSLOT|in a cluster|on the router port).*")) {
        assertThat(command.name())
            .isNotIn(queue.isEmpty() ? List.of("MGET", "DEL", "EXISTS") : List.of(""));
        direct.call(command.name().equals("EXEC") ? "DISCARD" : "REFUSED");
        continue;
      }
      Resp expected = direct.query(command);
      if (batch.size() == 1) {
        for (CommandFamily family : Families.ALL) {
          expected = family.followUp(command, expected, direct);
          actual = family.followUp(command, actual, routed);
        }
      }
      check(seed, command, expected, actual, queue);
    }
  }

  /// `queue` has the latest `MULTI`, and the commands that were queued after it.
  private void check(long seed, Command command, Resp expected, Resp actual, List<Command> queue) {
    compared++;
    if (command.name().equals("MULTI") && expected.equals(Resp.OK)) {
      queue.clear();
      queue.add(command);
    } else if (expected.equals(Resp.simple("QUEUED"))) {
      queue.add(command);
    }
    if (command.name().equals("EXEC")
        && expected.type() == '*'
        && expected.header().equals(actual.header())) {
      for (int i = 0; i < expected.elements().size(); i++) {
        check(seed, queue.get(i + 1), expected.get(i), actual.get(i), new ArrayList<>());
      }
    } else if (Families.ALL.stream()
        .noneMatch(family -> family.tolerates(command, expected, actual))) {
      assertThat(actual).as("seed %d: %s", seed, command).isEqualTo(expected);
    }
  }

  private static List<RespClient> connect(int port) {
    return Stream.generate(() -> RespClient.connect(port))
        .limit(Connections.INSPECTOR + 1)
        .toList();
  }
}
