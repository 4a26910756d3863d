package io.santoku.engine.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Client;
import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.table.Records;
import io.santoku.engine.testing.Concurrently;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/// Numbered transactions by several writers, across restarts. The data follows from how many each
/// writer has made, so one that is lost, partial or applied twice shows.
final class Ledger {
  static final int WRITERS = 3;

  private final int[] attempted = new int[WRITERS];
  private final int[] acknowledged = new int[WRITERS];

  /// Makes a writer's transactions one after another, until `over`.
  void write(Node node, int writer, BooleanSupplier over) {
    try (var client = new Client(node.store)) {
      while (!over.getAsBoolean()) {
        Concurrently.await(
            "writes are accepted", () -> node.store.writeFailure() == null || over.getAsBoolean());
        int number = ++attempted[writer];
        CompletableFuture<Void> safe =
            node.whenSafe(client.run(() -> transact(client, writer, number)));
        Concurrently.await("a reply", () -> safe.isDone() || over.getAsBoolean());
        if (safe.isDone()) {
          acknowledged[writer] = number;
        }
      }
    }
  }

  int acknowledged() {
    return IntStream.of(acknowledged).sum();
  }

  /// Checks a recovered store. What it shows has then been read, and must never be taken back.
  void verify(Node node, String when) {
    Map<String, String> found = node.strings();
    var expected = new HashMap<String, String>();
    for (int writer = 0; writer < WRITERS; writer++) {
      int count = Integer.parseInt(found.getOrDefault("count" + writer, "0"));
      assertThat(count).as(when).isBetween(acknowledged[writer], attempted[writer]);
      attempted[writer] = count;
      acknowledged[writer] = count;
      if (count > 0) {
        expected.put("count" + writer, Integer.toString(count));
        expected.put("cargo" + writer + "-" + count, cargo(count));
        expected.merge("tally", "|".repeat(count), String::concat);
      }
    }
    assertThat(found).as(when).isEqualTo(expected);
  }

  private static void transact(Client client, int writer, int number) {
    client.set("count" + writer, Integer.toString(number));
    client.set(1, "cargo" + writer + "-" + number, cargo(number), Records.NO_DEADLINE);
    if (number > 1) {
      client.find(1, "cargo" + writer + "-" + (number - 1)).delete(Cause.DEL);
    }
    Entry tally = client.find(2, "tally");
    tally.writeRange(tally.value().length(), client.texts.of("|"), Cause.SETRANGE);
  }

  /// Mostly a few sectors, and now and then more than a frame.
  private static String cargo(int number) {
    return Integer.toString(number % 10).repeat(number % 101 == 0 ? 1_200_000 : number * 97 % 2000);
  }
}
