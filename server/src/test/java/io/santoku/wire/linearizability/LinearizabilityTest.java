package io.santoku.wire.linearizability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Concurrently;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.linearizability.Checker.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// Records many short concurrent histories and checks each.
///
/// `-Dlinearizability.seed=N` sets the first seed and `-Dlinearizability.rounds=N` their number. A
/// seed fixes the commands but not their interleaving, so a failure prints its history.
class LinearizabilityTest {
  private static final long FIRST_SEED = Long.getLong("linearizability.seed", 1);
  private static final int ROUNDS = Integer.getInteger("linearizability.rounds", 150);
  private static final int CONNECTIONS = 4;
  private static final int BATCHES_PER_CONNECTION = 40;
  private static final int MAX_STATES = 100_000;

  private final AtomicLong ticks = new AtomicLong();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();

  @Test
  void concurrentCallsTakeEffectOneAtATime() throws Exception {
    List<RespClient> clients = Stream.generate(server::connect).limit(CONNECTIONS).toList();
    int undecided = 0;
    try {
      for (long seed = FIRST_SEED; seed < FIRST_SEED + ROUNDS; seed++) {
        List<List<Operation>> history = recordHistory(clients, new SplittableRandom(seed));
        Checker.Result result = Checker.check(history, MAX_STATES);

        assertThat(result.verdict())
            .withFailMessage(report(seed, history, result))
            .isNotEqualTo(Verdict.NOT_LINEARIZABLE);
        undecided += result.verdict() == Verdict.UNDECIDED ? 1 : 0;
      }
    } finally {
      clients.forEach(RespClient::close);
    }
    assertThat(undecided).as("histories too tangled to check").isLessThanOrEqualTo(ROUNDS / 10);
  }

  private List<List<Operation>> recordHistory(List<RespClient> clients, SplittableRandom random)
      throws Exception {
    assertThat(clients.getFirst().query("FLUSHALL")).isEqualTo(Resp.OK);
    var tasks = new ArrayList<Supplier<List<Operation>>>();
    for (RespClient client : clients) {
      int database = random.nextInt(4) == 0 ? 1 : 0;
      assertThat(client.query("SELECT", database)).isEqualTo(Resp.OK);
      var workload = new Workload(random.split(), database);
      tasks.add(() -> recordOperations(client, workload));
    }
    return Concurrently.run(tasks);
  }

  private List<Operation> recordOperations(RespClient client, Workload workload) {
    var operations = new ArrayList<Operation>();
    for (int i = 0; i < BATCHES_PER_CONNECTION; i++) {
      List<Call> batch = workload.nextBatch();
      var requests = new StringBuilder();
      batch.stream()
          .flatMap(call -> call.requests().stream())
          .forEach(words -> requests.append(RespClient.encode(words.toArray())));

      long sentAtTick = ticks.incrementAndGet();
      client.sendRaw(requests.toString());
      for (Call call : batch) {
        Resp reply = client.read(call.requests().size()).getLast();
        operations.add(new Operation(call, reply, sentAtTick, ticks.incrementAndGet()));
      }
    }
    return operations;
  }

  private static Supplier<String> report(
      long seed, List<List<Operation>> history, Checker.Result result) {
    return () -> {
      var text =
          new StringBuilder("Seed " + seed + ": the longest order reaches " + result.model());
      text.append(" and cannot go on with any operation marked >");
      for (List<Operation> operations : history) {
        text.append("\nA connection:");
        for (Operation operation : operations) {
          text.append(result.unplaced().contains(operation) ? "\n> " : "\n  ").append(operation);
        }
      }
      return text.toString();
    };
  }
}
