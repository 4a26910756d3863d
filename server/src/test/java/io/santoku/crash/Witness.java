package io.santoku.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/// Runs a [Workload] across restarts, and remembers how much of it the server has owned up to. One
/// thread may write while another reads.
final class Witness {
  private final Workload workload;
  private final int stepsPerRound;

  /// The steps that were acknowledged or seen by a reader, none of which may ever be taken back.
  private final AtomicLong promised = new AtomicLong();

  private final AtomicLong sent = new AtomicLong();

  Witness(Workload workload) {
    this.workload = workload;
    this.stepsPerRound = workload.round(0).size();
  }

  long promised() {
    return promised.get();
  }

  /// Sends some steps at once, and takes each reply as a promise.
  void write(RespClient client, int count) {
    long first = sent.getAndAdd(count);
    var steps = new ArrayList<Workload.Step>();
    var requests = new StringBuilder();
    for (int i = 0; i < count; i++) {
      steps.add(step(first + i));
      steps
          .getLast()
          .commands()
          .forEach(each -> requests.append(RespClient.encode(each.words().toArray())));
    }
    client.sendRaw(requests.toString());
    for (int i = 0; i < count; i++) {
      assertThat(client.read(steps.get(i).commands().size())).noneMatch(Resp::isError);
      promised.accumulateAndGet(first + i + 1, Math::max);
    }
  }

  /// Checks that the keys are as some whole number of steps leaves them, no fewer than promised.
  void read(RespClient client) {
    long least = promised.get();
    List<String> shown = inspect(client);
    long most = sent.get();
    for (long steps = least; steps <= most; steps++) {
      if (step(steps - 1).shows().equals(shown)) {
        promised.accumulateAndGet(steps, Math::max);
        return;
      }
    }
    throw new AssertionError(
        "%s should be between steps %d and %d, the first of which shows %s, but shows %s"
            .formatted(workload, least, most, step(least - 1).shows(), shown));
  }

  /// Checks a restarted server, and carries on from the last step that survived.
  void resume(RespClient client) {
    read(client);
    sent.set(promised.get());
  }

  private Workload.Step step(long index) {
    return workload.round(index / stepsPerRound).get((int) (index % stepsPerRound));
  }

  private List<String> inspect(RespClient client) {
    var commands = new ArrayList<>(List.of(Command.of("SELECT", 0), Command.of("MULTI")));
    commands.addAll(workload.inspection());
    commands.add(Command.of("EXEC"));
    Resp replies = client.pipeline(commands.stream().map(Command::words).toList()).getLast();
    return replies.elements().stream()
        .filter(reply -> !reply.equals(Resp.OK))
        .flatMap(Witness::leaves)
        .map(reply -> reply.isNull() ? Workload.NIL : reply.text())
        .toList();
  }

  private static Stream<Resp> leaves(Resp reply) {
    return reply.elements().isEmpty()
        ? Stream.of(reply)
        : reply.elements().stream().flatMap(Witness::leaves);
  }
}
